package plan

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// Status returns the status that a release should have, and when a timer next changes it, or the zero time. From the
// stored status it only takes timestamps.
func (v View) Status(name string) (v1alpha1.ReleaseStatus, time.Time) {
	r := v.releases[name]
	if r == nil {
		return v1alpha1.ReleaseStatus{}, time.Time{}
	}
	components, holds, use := v.ComponentStatuses(name), v.unsortedHolders(r), v.use(r)
	sortFirst(holds, maxHolders)
	readiness := v.readiness(r, components)

	conditions := append(readiness.conditions(), v.inUseCondition(r, use, holds),
		v.healthyCondition(components), v.supportedCondition(r))
	for i := range conditions {
		stamp(&conditions[i], r.Release, v.Now)
	}
	return v1alpha1.ReleaseStatus{
		Ready:              readiness.status == metav1.ConditionTrue,
		InUse:              use != Unused,
		ObservedGeneration: r.Generation,
		Reason:             readiness.Reason,
		ComponentsReady:    fmt.Sprintf("%d/%d", countReady(components), len(components)),
		Conditions:         conditions,
		Usage:              v.usage(r, use, holds),
		Kept:               v.keptFor(r),
		Components:         bounded(components),
	}, v.nextChange(r)
}

// sortFirst moves the lowest holds to the front, in order. Status names only a few of what may be thousands.
func sortFirst(holds []Hold, count int) {
	first := holds[:min(count, len(holds))]
	slices.SortFunc(first, compareHolds)
	for i := len(first); i < len(holds); i++ {
		if compareHolds(holds[i], first[count-1]) < 0 {
			holds[i], first[count-1] = first[count-1], holds[i]
			slices.SortFunc(first, compareHolds)
		}
	}
}

func stamp(condition *metav1.Condition, r *v1alpha1.Release, now time.Time) {
	condition.ObservedGeneration = r.Generation
	condition.Message = message.Truncate(condition.Message, 2*message.MaxLength)
	condition.LastTransitionTime = metav1.NewTime(now.Truncate(time.Second))
	if stored := meta.FindStatusCondition(r.Status.Conditions, condition.Type); stored != nil &&
		stored.Status == condition.Status {
		condition.LastTransitionTime = stored.LastTransitionTime
	}
}

func (v View) usage(r *release, use Use, holds []Hold) *v1alpha1.Usage {
	usage := &v1alpha1.Usage{Clusters: int32(CountClusters(holds))} //nolint:gosec // No API server holds two billion clusters.
	for _, hold := range holds[:min(len(holds), maxHolders)] {
		usage.Holders = append(usage.Holders, v1alpha1.Holder{
			Kind: hold.Kind, Namespace: hold.Namespace, Name: hold.Name, Reason: hold.Reason,
		})
	}
	switch {
	case len(holds) > 0:
	case r.Status.Usage != nil && r.Status.Usage.UnusedSince != nil:
		usage.UnusedSince = r.Status.Usage.UnusedSince // A passing doubt does not restart the clock.
	case use == Unused:
		usage.UnusedSince = new(metav1.NewTime(v.Now.Truncate(time.Second)))
	}
	return usage
}

func (v View) nextChange(r *release) time.Time {
	next := v.nextHoldEnd(r)
	if end := r.Spec.EndOfLifeDate; end != nil && end.After(v.Now) {
		next = earlier(next, end.Time)
	}
	return next
}

// earlier returns the earlier of two times. The zero time stands for never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func countReady(components []v1alpha1.ComponentStatus) int {
	ready := 0
	for _, each := range components {
		if each.State == v1alpha1.ComponentReady {
			ready++
		}
	}
	return ready
}
