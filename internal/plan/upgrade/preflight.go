// Package upgrade judges upgrades: whether a cluster may move to a release, and which releases may be archived.
package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/diff"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/version"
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
	// From and To are release names, or the given text where that does not match exactly one release.
	From, To string
	// Outcome is the worst of the checks'.
	Outcome Outcome
	Checks  []Check
}

// upgrade is what the checks look at. from is nil unless the cluster's label matches exactly one release.
type upgrade struct {
	plan.View
	paths    *Paths
	cluster  *plan.Cluster
	from, to *release
	// onTheWay is true if the release is a hop on the cluster's path to a later one.
	onTheWay bool
}

// check is one question about an upgrade.
type check struct {
	name string
	run  func() (Outcome, string)
}

// releaseChecks are those whose answers depend only on the cluster's release and provider.
func (u *upgrade) releaseChecks() []check {
	return []check{
		{"Supported", u.supported}, {"Provider", u.provider}, {"Direction", u.direction},
		{"Kubernetes", u.kubernetes}, {"Contents", u.contents},
	}
}

func (u *upgrade) release(name string) *release { return u.paths.byName[name] }

// Preflight checks an upgrade to a release, given by its name or as the cluster's label would give it.
func Preflight(v plan.View, cluster *plan.Cluster, target string) Upgrade {
	u, verdict := NewPlanner(v).upgradeOf(cluster), Upgrade{From: cluster.Release, To: target}
	if u.from != nil {
		verdict.From = u.from.Name
	}
	verdict.add(check{"Exists", func() (Outcome, string) { return u.resolve(target) }})
	if u.to == nil {
		return verdict
	}
	verdict.To = u.to.Name
	for _, next := range slices.Concat([]check{{"Ready", u.ready}}, u.releaseChecks(), []check{{"Settled", u.settled}}) {
		verdict.add(next)
	}
	return verdict
}

func (u *Upgrade) add(next check) {
	outcome, text := next.run()
	u.Checks = append(u.Checks, Check{next.name, outcome, text})
	order := []Outcome{Pass, Warning, Undecided, Fail}
	if slices.Index(order, outcome) > slices.Index(order, u.Outcome) {
		u.Outcome = outcome
	}
}

func (u *upgrade) resolve(target string) (Outcome, string) {
	names := u.ReleasesCalled(target)
	fitting := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !u.fits(u.release(name)) })
	if len(fitting) > 0 {
		names = fitting
	}
	switch {
	case len(names) == 0 && u.Unreadable(plan.SourceReleases) != "":
		return Undecided, u.Doubt()
	case len(names) == 0:
		return Fail, "there is no release " + target
	case len(names) > 1 && len(fitting) == 0:
		return Fail, fmt.Sprintf("%s exists only for other providers: %s", target, strings.Join(names, ", "))
	case len(names) > 1:
		return Undecided, fmt.Sprintf("%s can mean %s; give the full name", target, strings.Join(names, " or "))
	}
	u.to = u.release(names[0])
	if u.to.DeletionTimestamp != nil {
		return Fail, u.to.Name + " is being deleted"
	}
	return Pass, u.to.Name + " exists"
}

// fits reports whether the release may be for the cluster's provider.
func (u *upgrade) fits(r *release) bool {
	if u.from != nil && u.from.id.Provider != "" && r.id.Provider != "" {
		return u.from.id.Provider == r.id.Provider
	}
	return u.cluster.Matches(version.Identity{Version: r.id.Version}, r.id)
}

func (u *upgrade) ready() (Outcome, string) {
	status, _ := u.Status(u.to.Name)
	deploys := len(status.Components) > 0
	switch ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady); {
	case status.Ready && !deploys:
		return Pass, "it has no components to deploy"
	case status.Ready:
		return Pass, ready.Message
	case u.DeliveryProblem() != "" && deploys:
		return Undecided, u.DeliveryProblem()
	case ready == nil:
		return Fail, "it is dormant, and its components do not all run"
	default:
		return Fail, ready.Reason + ": " + ready.Message
	}
}

func (u *upgrade) supported() (Outcome, string) {
	switch support := u.Supported(u.to.Name); {
	case u.onTheWay && (support.Status == metav1.ConditionFalse || u.to.Spec.State == v1alpha1.StateDeprecated):
		return Warning, "it is no longer supported, but the cluster must pass through it"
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
	from, fromErr := semver.NewVersion(version.Identify(u.cluster.Release).Version)
	to, toErr := semver.NewVersion(u.to.id.Version)
	switch {
	case u.cluster.Release == "":
		return Undecided, "the cluster names no release"
	case fromErr != nil || toErr != nil:
		return Undecided, fmt.Sprintf("%s and %s are not both versions",
			version.Identify(u.cluster.Release).Version, u.to.id.Version)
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
	before, after := plan.KubernetesVersion(u.from.Release), plan.KubernetesVersion(u.to.Release)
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
	case version.CompareSoftware(after, before) < 0:
		return Warning, fmt.Sprintf("%s to %s goes back a patch", from, to)
	case before == after:
		return Pass, "it stays at " + after
	}
	return Pass, fmt.Sprintf("%s to %s skips no minor", from, to)
}

// steppingStone suggests the newest active release that has the next Kubernetes minor.
func (u *upgrade) steppingStone(from *semver.Version) string {
	for _, candidate := range slices.Backward(u.Releases()) {
		r := u.release(candidate.Name)
		next, err := semver.NewVersion(plan.KubernetesVersion(candidate))
		if err == nil && next.Major() == from.Major() && next.Minor() == from.Minor()+1 &&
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
	downgrades := slices.DeleteFunc(diff.Releases(u.from.Release, u.to.Release), func(change diff.Change) bool {
		return change.Kind != diff.Downgraded
	})
	if len(downgrades) == 0 {
		return Pass, "no app or component goes back"
	}
	return Warning, "these go back: " + message.FirstFew(downgrades, ", ", func(change diff.Change) string {
		return fmt.Sprintf("%s %s to %s", change.Name, change.From, change.To)
	})
}

func (u *upgrade) settled() (Outcome, string) {
	switch {
	case u.cluster.Upgrading:
		return Warning, "the cluster says that it is still upgrading"
	case u.cluster.Scheduled != "" && !u.cluster.Matches(version.Identify(u.cluster.Scheduled), u.to.id):
		return Warning, "an upgrade to " + u.cluster.Scheduled + " is scheduled"
	}
	return Pass, "no other upgrade is under way or scheduled"
}
