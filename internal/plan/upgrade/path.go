package upgrade

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// Paths finds upgrade paths among a set of releases. It remembers its results, and is not safe for concurrent use.
type Paths struct {
	byName map[string]*release
	// byProvider has the releases that can be hops, the highest first.
	byProvider map[string][]*release
	found      map[[2]*release][]*release
}

// release is a Release with its versions parsed. Each is nil if it is missing or no version.
type release struct {
	*v1alpha1.Release
	id                  version.Identity
	version, kubernetes *semver.Version
}

// NewPaths prepares to find paths among the releases.
func NewPaths(releases []*v1alpha1.Release) *Paths {
	p := &Paths{byName: map[string]*release{}, byProvider: map[string][]*release{}, found: map[[2]*release][]*release{}}
	for _, object := range releases {
		r := &release{Release: object, id: version.Identify(object.Name)}
		r.version, _ = semver.NewVersion(r.id.Version)
		r.kubernetes, _ = semver.NewVersion(plan.KubernetesVersion(object))
		p.byName[r.Name] = r
		published := r.Spec.State == v1alpha1.StateActive || r.Spec.State == v1alpha1.StateDeprecated
		if r.version != nil && published && r.DeletionTimestamp == nil {
			p.byProvider[r.id.Provider] = append(p.byProvider[r.id.Provider], r)
		}
	}
	for _, hops := range p.byProvider {
		slices.SortFunc(hops, func(a, b *release) int { return cmp.Or(b.version.Compare(a.version), cmp.Compare(a.Name, b.Name)) })
	}
	return p
}

// Find returns the releases that a cluster goes through from one release to a higher one, with that one last.
//
// It takes the fewest hops that skip no major, skip no Kubernetes minor and obey upgradeFrom. Among equals it takes
// the fewest deprecated releases, and then the highest. A deprecated release is never the end, and one that is wip or
// preview is only that.
func (p *Paths) Find(from, to string) ([]string, error) {
	source, target := p.byName[from], p.byName[to]
	switch {
	case source == nil:
		return nil, fmt.Errorf("there is no release %s", from)
	case target == nil:
		return nil, fmt.Errorf("there is no release %s", to)
	case source.version == nil || target.version == nil:
		return nil, fmt.Errorf("%s and %s are not both named after a version", from, to)
	case !target.version.GreaterThan(source.version):
		return nil, fmt.Errorf("%s is not higher than %s", to, from)
	case target.Spec.State == v1alpha1.StateDeprecated:
		return nil, fmt.Errorf("%s is deprecated", to)
	}
	var names []string
	for _, hop := range p.find(source, target) {
		names = append(names, hop.Name)
	}
	if names == nil {
		return nil, fmt.Errorf("no releases lead from %s to %s, and going straight there %s", from, to, whyNotOneHop(source, target))
	}
	return names, nil
}

func (p *Paths) find(from, to *release) []*release {
	best, known := p.found[[2]*release{from, to}]
	if known {
		return best
	}
	if isHop(from, to) {
		best = []*release{to}
	} else {
		best = p.findDetour(from, to)
	}
	p.found[[2]*release{from, to}] = best
	return best
}

func (p *Paths) findDetour(from, to *release) (best []*release) {
	for _, next := range p.byProvider[to.id.Provider] {
		if !next.version.GreaterThan(from.version) {
			break
		}
		if !next.version.LessThan(to.version) || !isHop(from, next) {
			continue
		}
		rest := p.find(next, to)
		if path := append([]*release{next}, rest...); rest != nil && (best == nil || isBetter(path, best)) {
			best = path
		}
	}
	return best
}

func isBetter(a, b []*release) bool {
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(countDeprecated(a), countDeprecated(b))) < 0
}

func countDeprecated(path []*release) (count int) {
	for _, hop := range path {
		if hop.Spec.State == v1alpha1.StateDeprecated {
			count++
		}
	}
	return count
}

func isHop(from, to *release) bool { return whyNotOneHop(from, to) == "" }

// whyNotOneHop returns which rule a single hop to a higher release would break, as the end of a sentence, or "".
func whyNotOneHop(from, to *release) string {
	switch {
	case skipsMajor(from, to):
		return "skips a major"
	case skipsKubernetesMinor(from, to):
		return "skips a Kubernetes minor"
	case lowersKubernetesMinor(from, to):
		return "goes back a Kubernetes minor"
	}
	if err := checkUpgradeFrom(from.id.Version, to); err != nil {
		return "is ruled out: " + err.Error()
	}
	return ""
}

func skipsMajor(from, to *release) bool { return to.version.Major() > from.version.Major()+1 }

func skipsKubernetesMinor(from, to *release) bool {
	a, b := from.kubernetes, to.kubernetes
	return a != nil && b != nil && (b.Major() > a.Major() || b.Major() == a.Major() && b.Minor() > a.Minor()+1)
}

func lowersKubernetesMinor(from, to *release) bool {
	a, b := from.kubernetes, to.kubernetes
	return a != nil && b != nil && (b.Major() < a.Major() || b.Major() == a.Major() && b.Minor() < a.Minor())
}

// checkUpgradeFrom returns why a release's upgradeFrom leaves out a version. A range that is wrong leaves out all.
func checkUpgradeFrom(from string, to *release) error {
	if to.Spec.UpgradeFrom == "" {
		return nil
	}
	allowed, err := version.ParseRange(to.Spec.UpgradeFrom)
	switch {
	case err != nil:
		return fmt.Errorf("the upgradeFrom of %s is wrong: %w", to.Name, err)
	case !allowed.Holds(from):
		return fmt.Errorf("%s only takes upgrades from %s", to.Name, to.Spec.UpgradeFrom)
	}
	return nil
}
