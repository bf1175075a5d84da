package plan

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// unsaved is what the operator would have stored in annotations, had the API server not refused. The fleet goes by
// it for as long as the object's annotations stay as they were, so that protection and collection go on.
type unsaved[T any] struct {
	uid           types.UID
	stored, value T
}

// SetUnsavedTenants makes the fleet go by a tenants annotation that could not be stored on the release.
func (f *Fleet) SetUnsavedTenants(object *v1alpha1.Release, tenants string) Touched {
	r := f.releases[object.Name]
	next := unsaved[string]{object.UID, object.Annotations[v1alpha1.AnnotationTenants], tenants}
	if r == nil || f.unsavedTenants[r.Name] == next {
		return nil
	}
	f.unsavedTenants[r.Name] = next
	return f.replaceRelease(r.Release)
}

// HasUnsavedTenants reports whether the fleet goes by another tenants annotation than the release's own.
func (f *facts) HasUnsavedTenants(name string) bool {
	_, found := f.unsavedTenants[name]
	return found
}

// tenantsOf returns the tenants annotation to go by.
func (f *Fleet) tenantsOf(object *v1alpha1.Release) string {
	stored := object.Annotations[v1alpha1.AnnotationTenants]
	if kept := f.unsavedTenants[object.Name]; kept.uid == object.UID && kept.stored == stored && kept.value != stored {
		return kept.value
	}
	delete(f.unsavedTenants, object.Name)
	return stored
}

// SetUnsavedGCState makes the fleet go by a GC state that could not be stored on the component's object.
func (f *Fleet) SetUnsavedGCState(stored component.Observed, state component.GCState) Touched {
	current, found := f.Observed(stored.Name)
	if !found || current.Object != stored.Object || current.GCState.Equal(state) {
		return nil
	}
	f.unsavedGCStates[stored.Name] = unsaved[component.GCState]{stored.Object.UID, stored.GCState, state}
	current.GCState = stored.GCState
	return f.PutObserved(current)
}

// gcStateOf returns the GC state to go by.
func (f *Fleet) gcStateOf(observed component.Observed) component.GCState {
	kept, found := f.unsavedGCStates[observed.Name]
	if found && kept.uid == observed.Object.UID && kept.stored.Equal(observed.GCState) && !kept.value.Equal(kept.stored) {
		return kept.value
	}
	delete(f.unsavedGCStates, observed.Name)
	return observed.GCState
}
