package component

import (
	"slices"
	"strings"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// GCState are the state of collection. They are kept on the instance's object,
// so that they outlive a restart and are part of a backup.
type GCState struct {
	// UnneededSince is the start of the grace period, or zero.
	UnneededSince time.Time
	// AwaitingApproval stays once set, so that approving a few does not release the rest.
	AwaitingApproval bool
	// Approved is set by a user, and cleared when the component is needed again.
	Approved bool
	// UsedBy are the sorted names of the releases with clusters that list the
	// component. They protect it should such a Release go missing.
	UsedBy []string
}

// ReadGCState takes marks from annotations. A clock that cannot be read starts again.
func ReadGCState(annotations map[string]string) GCState {
	since, _ := time.Parse(time.RFC3339, annotations[v1alpha1.AnnotationUnneededSince])
	return GCState{
		UnneededSince:    since,
		AwaitingApproval: annotations[v1alpha1.AnnotationAwaitingApproval] == "true",
		Approved:         annotations[v1alpha1.AnnotationCollect] == v1alpha1.CollectApproved,
		UsedBy:           splitNames(annotations[v1alpha1.AnnotationUsedBy]),
	}
}

// Changes gives the annotations that turn m into next, as a merge patch wants
// them: nil removes one. Those that stay are left out, so that an approval
// given in the meantime is not overwritten.
func (m GCState) Changes(next GCState) map[string]*string {
	changes := map[string]*string{}
	before := m.annotations()
	for key, value := range next.annotations() {
		switch value {
		case before[key]:
		case "":
			changes[key] = nil
		default:
			changes[key] = &value
		}
	}
	return changes
}

// Equal reports whether both would be stored alike.
func (m GCState) Equal(other GCState) bool {
	return m.UnneededSince.Equal(other.UnneededSince) && m.AwaitingApproval == other.AwaitingApproval &&
		m.Approved == other.Approved && slices.Equal(m.UsedBy, other.UsedBy)
}

func (m GCState) annotations() map[string]string {
	return map[string]string{
		v1alpha1.AnnotationUnneededSince:    onlyIf(!m.UnneededSince.IsZero(), m.UnneededSince.UTC().Format(time.RFC3339Nano)),
		v1alpha1.AnnotationAwaitingApproval: onlyIf(m.AwaitingApproval, "true"),
		v1alpha1.AnnotationCollect:          onlyIf(m.Approved, v1alpha1.CollectApproved),
		v1alpha1.AnnotationUsedBy:           strings.Join(m.UsedBy, ","),
	}
}

// Annotations are those that the blueprint's object must have. "" means that it must not have that one.
func (b Desired) Annotations() map[string]string {
	return map[string]string{
		v1alpha1.AnnotationApplied:   b.Spec.Digest(),
		v1alpha1.AnnotationDependsOn: strings.Join(b.DependsOn, ","),
		v1alpha1.AnnotationUsedBy:    strings.Join(b.UsedBy, ","),
		v1alpha1.AnnotationAdopted:   onlyIf(b.Adopted, "true"),
	}
}

// ReadAnnotations fills in everything that an instance's object says through its annotations.
func (i *Observed) ReadAnnotations(annotations map[string]string) {
	i.Applied = annotations[v1alpha1.AnnotationApplied]
	i.DependsOn = splitNames(annotations[v1alpha1.AnnotationDependsOn])
	i.Adopted = annotations[v1alpha1.AnnotationAdopted] == "true"
	i.Paused = v1alpha1.Paused(annotations)
	i.GCState = ReadGCState(annotations)
}

func splitNames(list string) []string {
	if list == "" {
		return nil
	}
	return strings.Split(list, ",")
}

func onlyIf(condition bool, value string) string {
	if condition {
		return value
	}
	return ""
}
