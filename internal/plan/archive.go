package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// ArchiveVerdict says whether a release may be taken out of the repository.
type ArchiveVerdict string

// The verdicts. One reason to keep outweighs any doubt, and one doubt any number of clusters that agree.
const (
	Archivable     ArchiveVerdict = "Archivable"
	ArchiveUnknown ArchiveVerdict = "Unknown"
	Keep           ArchiveVerdict = "Keep"
)

// Site is one management cluster. One that cannot be reached has an empty fleet, with a doubt.
type Site struct {
	Name string
	View View
}

// Archival is the verdict on one release.
type Archival struct {
	Release string
	Verdict ArchiveVerdict
	Problem
	// Site is the one that decided, and is "" if all agree that the release may go.
	Site string
}

// Archive decides on every release that any site has, by provider and in version order.
func Archive(sites []Site, unusedFor time.Duration) []Archival {
	releases := map[string]*release{}
	lowest := make([]map[string]*release, len(sites))
	for i, site := range sites {
		maps.Copy(releases, site.View.releases)
		lowest[i] = site.View.lowestActive()
	}
	order := []ArchiveVerdict{Archivable, ArchiveUnknown, Keep}
	var verdicts []Archival
	for _, r := range slices.SortedFunc(maps.Values(releases), func(a, b *release) int {
		return cmp.Or(cmp.Compare(a.id.Provider, b.id.Provider), compareAge(a, b))
	}) {
		message := "deprecated and unused"
		if unusedFor > 0 {
			message += " for at least " + SpellDuration(unusedFor)
		}
		worst := Archival{Release: r.Name, Verdict: Archivable, Problem: Problem{"Unused", message}}
		for i, site := range sites {
			verdict, why := site.View.archive(r.Name, lowest[i][r.id.Provider], unusedFor)
			if slices.Index(order, verdict) > slices.Index(order, worst.Verdict) {
				worst = Archival{Release: r.Name, Verdict: verdict, Problem: why, Site: site.Name}
			}
		}
		verdicts = append(verdicts, worst)
	}
	return verdicts
}

func (f *Fleet) lowestActive() map[string]*release {
	lowest := map[string]*release{}
	for _, r := range f.releases {
		if other := lowest[r.id.Provider]; r.Spec.State == v1alpha1.StateActive && (other == nil || compareAge(r, other) < 0) {
			lowest[r.id.Provider] = r
		}
	}
	return lowest
}

func (v View) archive(name string, lowestActive *release, unusedFor time.Duration) (ArchiveVerdict, Problem) {
	r, since := v.releases[name], v.RecordedUnusedSince(name)
	switch why := v.reasonToKeep(name, lowestActive); {
	case why.Exists():
		return Keep, why
	case v.inDoubt():
		return ArchiveUnknown, Problem{v1alpha1.ReasonSourceUnreadable, "cannot read " + strings.Join(v.UnreadableSources(), ", ")}
	case r == nil || unusedFor == 0:
		return Archivable, Problem{}
	case since.IsZero():
		return ArchiveUnknown, Problem{"UnusedSinceUnknown", "unused now, but no operator has recorded since when"}
	case v.Now.Sub(since) < unusedFor:
		return Keep, Problem{"RecentlyUsed", fmt.Sprintf("unused for only %s of %s", SpellDuration(v.Now.Sub(since)), SpellDuration(unusedFor))}
	}
	return Archivable, Problem{}
}

func (v View) reasonToKeep(name string, lowestActive *release) Problem {
	r := v.releases[name]
	switch {
	case r == nil && v.doubts[SourceReleases] == "" && v.stranded(name):
		return Problem{"InUse", "clusters name it, although the release does not exist there"}
	case r == nil:
		return Problem{}
	case r.Spec.State != v1alpha1.StateDeprecated:
		return Problem{"NotDeprecated", "its state is " + string(r.Spec.State)}
	case v.use(r) == Used:
		return Problem{"InUse", "held by " + firstFew(v.Holders(name), ", ", Hold.String)}
	case r.offered() || r.paused():
		return Problem{"Pinned", "it is paused, or annotated to run although deprecated"}
	case lowestActive != nil && CompareVersions(r.id.Version, lowestActive.id.Version) > 0:
		return Problem{"UpgradePath", "clusters on " + lowestActive.Name + ", which is active and lower, may upgrade through it"}
	}
	return Problem{}
}

// SpellDuration gives the two largest units, as in 7d or 1h30m.
func SpellDuration(duration time.Duration) string {
	units := []struct {
		size time.Duration
		sign string
	}{{24 * time.Hour, "d"}, {time.Hour, "h"}, {time.Minute, "m"}, {time.Second, "s"}}
	for i, unit := range units[:len(units)-1] {
		if next := units[i+1]; duration >= unit.size {
			rest := duration % unit.size / next.size
			return fmt.Sprintf("%d%s", duration/unit.size, unit.sign) + onlyIf(rest > 0, fmt.Sprintf("%d%s", rest, next.sign))
		}
	}
	return fmt.Sprintf("%ds", max(duration, 0)/time.Second)
}
