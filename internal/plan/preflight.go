package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// Outcome is the result of a check.
type Outcome string

// The outcomes. A warning does not make an upgrade unsound.
const (
	Pass      Outcome = "Pass"
	Warning   Outcome = "Warning"
	Undecided Outcome = "Unknown"
	Fail      Outcome = "Fail"
)

// Check is the answer to one question about an upgrade.
type Check struct {
	Name    string
	Outcome Outcome
	Message string
}

// Upgrade is the verdict on moving a cluster to a release.
type Upgrade struct {
	// From and To are releases' names, or what was asked for where no one release answers to it.
	From, To string
	// Outcome is the worst of the checks'.
	Outcome Outcome
	Checks  []Check
}

// upgrade is what the checks look at. from is nil unless the cluster's label means exactly one release.
type upgrade struct {
	View
	cluster  *Cluster
	from, to *release
}

// Preflight checks an upgrade to a release, given by its name or as the cluster's label would give it.
func (v View) Preflight(cluster *Cluster, target string) Upgrade {
	u, verdict := upgrade{View: v, cluster: cluster}, Upgrade{From: cluster.Release, To: target}
	if current := v.ReleasesOf(cluster); len(current) == 1 {
		u.from, verdict.From = v.releases[current[0]], current[0]
	}
	add := func(name string, check func() (Outcome, string)) {
		outcome, message := check()
		verdict.Checks = append(verdict.Checks, Check{name, outcome, message})
		if order := []Outcome{Pass, Warning, Undecided, Fail}; slices.Index(order, outcome) > slices.Index(order, verdict.Outcome) {
			verdict.Outcome = outcome
		}
	}
	if add("Exists", func() (Outcome, string) { return u.resolve(target) }); u.to == nil {
		return verdict
	}
	verdict.To = u.to.Name
	add("Ready", u.ready)
	add("Supported", u.supported)
	add("Provider", u.provider)
	add("Direction", u.direction)
	add("Kubernetes", u.kubernetes)
	add("Contents", u.contents)
	add("Settled", u.settled)
	return verdict
}

func (u *upgrade) resolve(target string) (Outcome, string) {
	names := u.ReleasesCalled(target)
	fitting := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !u.fits(u.releases[name]) })
	if len(fitting) > 0 {
		names = fitting
	}
	switch {
	case len(names) == 0 && u.doubts[SourceReleases] != "":
		return Undecided, u.Doubt()
	case len(names) == 0:
		return Fail, "there is no release " + target
	case len(names) > 1 && len(fitting) == 0:
		return Fail, fmt.Sprintf("%s exists only for other providers: %s", target, strings.Join(names, ", "))
	case len(names) > 1:
		return Undecided, fmt.Sprintf("%s can mean %s; give the full name", target, strings.Join(names, " or "))
	}
	if u.to = u.releases[names[0]]; u.to.DeletionTimestamp != nil {
		return Fail, u.to.Name + " is being deleted"
	}
	return Pass, u.to.Name + " exists"
}

// fits reports whether nothing says that the release is another provider's.
func (u *upgrade) fits(r *release) bool {
	if u.from != nil && u.from.id.Provider != "" && r.id.Provider != "" {
		return u.from.id.Provider == r.id.Provider
	}
	return u.cluster.means(Identity{Version: r.id.Version}, r.id)
}

func (u *upgrade) ready() (Outcome, string) {
	components := u.ComponentStatuses(u.to.Name)
	switch readiness := u.readiness(u.to, components); {
	case readiness.status == metav1.ConditionTrue && len(components) == 0:
		return Pass, "it has no components to deploy"
	case readiness.status == metav1.ConditionTrue:
		return Pass, readiness.Message
	case u.deliveryProblem != "" && len(components) > 0:
		return Undecided, u.deliveryProblem
	case readiness.status == "":
		return Fail, "it is dormant, and its components do not all run"
	default:
		return Fail, readiness.Reason + ": " + readiness.Message
	}
}

func (u *upgrade) supported() (Outcome, string) {
	switch support := u.supportedCondition(u.to); {
	case support.Status == metav1.ConditionFalse:
		return Fail, support.Message
	case u.to.Spec.State == v1alpha1.StateDeprecated:
		return Fail, "it is deprecated"
	case support.Status == metav1.ConditionUnknown:
		return Undecided, support.Message
	case u.to.Spec.State != v1alpha1.StateActive:
		return Warning, fmt.Sprintf("its state is %s, not active", u.to.Spec.State)
	default:
		return Pass, "it is active; " + support.Message
	}
}

func (u *upgrade) provider() (Outcome, string) {
	wanted, own := u.to.id.Provider, strings.Join(u.cluster.Providers, " or ")
	if u.from != nil && u.from.id.Provider != "" {
		own = u.from.id.Provider
	}
	switch {
	case !u.fits(u.to):
		return Fail, fmt.Sprintf("the cluster is on %s, and the release is for %s", own, wanted)
	case wanted == "" && u.from != nil && u.from.id.Provider != "":
		return Warning, fmt.Sprintf("the cluster is on %s, and the release names no provider", own)
	case wanted == "":
		return Pass, "the release names no provider"
	case own != wanted:
		return Undecided, "nothing on the cluster says plainly that its provider is " + wanted
	}
	return Pass, "both are " + wanted
}

func (u *upgrade) direction() (Outcome, string) {
	from, fromErr := semver.NewVersion(u.cluster.on.Version)
	to, toErr := semver.NewVersion(u.to.id.Version)
	switch {
	case u.cluster.Release == "":
		return Undecided, "the cluster names no release"
	case fromErr != nil || toErr != nil:
		return Undecided, fmt.Sprintf("%s and %s are not both versions", u.cluster.on.Version, u.to.id.Version)
	case to.LessThan(from):
		return Fail, fmt.Sprintf("%s to %s is a downgrade", from, to)
	case to.Equal(from):
		return Warning, fmt.Sprintf("the cluster is on %s already", from)
	}
	return Pass, fmt.Sprintf("%s to %s is an upgrade", from, to)
}

func (u *upgrade) kubernetes() (Outcome, string) {
	if u.from == nil {
		return Undecided, u.whyNoOrigin()
	}
	before, after := KubernetesVersion(u.from.Release), KubernetesVersion(u.to.Release)
	from, fromErr := semver.NewVersion(before)
	to, toErr := semver.NewVersion(after)
	switch {
	case before == "" && after == "":
		return Pass, "neither release lists kubernetes"
	case fromErr != nil || toErr != nil:
		return Undecided, "only one of the releases gives a version of kubernetes"
	case to.Major() < from.Major() || to.Major() == from.Major() && to.Minor() < from.Minor():
		return Fail, fmt.Sprintf("%s to %s is a downgrade", from, to)
	case to.Major() > from.Major() || to.Minor() > from.Minor()+1:
		return Fail, fmt.Sprintf("%s to %s skips %d.%d%s", from, to, from.Major(), from.Minor()+1, u.steppingStone(from))
	case compareSoftware(after, before) < 0:
		return Warning, fmt.Sprintf("%s to %s goes back a patch", from, to)
	case before == after:
		return Pass, "it stays at " + after
	}
	return Pass, fmt.Sprintf("%s to %s skips no minor", from, to)
}

// steppingStone suggests the newest active release that has the next Kubernetes minor.
func (u *upgrade) steppingStone(from *semver.Version) string {
	for _, candidate := range slices.Backward(u.Releases()) {
		r := u.releases[candidate.Name]
		version, err := semver.NewVersion(KubernetesVersion(candidate))
		if err == nil && version.Major() == from.Major() && version.Minor() == from.Minor()+1 &&
			r.id.Provider == u.to.id.Provider && r.Spec.State == v1alpha1.StateActive && r.DeletionTimestamp == nil {
			return "; go through " + r.Name
		}
	}
	return ""
}

func (u *upgrade) whyNoOrigin() string {
	switch current := u.ReleasesOf(u.cluster); {
	case u.cluster.Release == "":
		return "the cluster names no release"
	case len(current) == 0:
		return fmt.Sprintf("the cluster's release, %s, does not exist", u.cluster.Release)
	default:
		return "the cluster's label can mean " + strings.Join(current, " or ")
	}
}

func (u *upgrade) contents() (Outcome, string) {
	if u.from == nil {
		return Undecided, u.whyNoOrigin()
	}
	downgrades := slices.DeleteFunc(Diff(u.from.Release, u.to.Release), func(change Change) bool { return change.Kind != Downgraded })
	if len(downgrades) == 0 {
		return Pass, "no app or component goes back"
	}
	return Warning, "these go back: " + firstFew(downgrades, ", ", func(change Change) string {
		return fmt.Sprintf("%s %s to %s", change.Name, change.From, change.To)
	})
}

func (u *upgrade) settled() (Outcome, string) {
	switch {
	case u.cluster.Upgrading:
		return Warning, "the cluster says that it is still upgrading"
	case u.cluster.Scheduled != "" && !u.cluster.means(u.cluster.target, u.to.id):
		return Warning, "an upgrade to " + u.cluster.Scheduled + " is scheduled"
	}
	return Pass, "no other upgrade is under way or scheduled"
}
