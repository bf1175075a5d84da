package simulation

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// loseRelease takes a Release away past its finalizer, as a half-done restore does.
func (h *history) loseRelease() {
	if !h.settle() {
		return
	}
	if name := pickKey(h, h.releases); name != "" && !v1alpha1.Paused(h.releases[name].Annotations) {
		h.act(func() {
			h.note("lose %s", name)
			h.editRelease(name, func(r *v1alpha1.Release) {
				r.DeletionTimestamp, r.Finalizers = &metav1.Time{Time: h.now}, nil
			})
			for _, p := range h.needs {
				if p.release == name {
					h.lost[lostUse{name, p.app}] = true
				}
			}
		})
	}
}

// breakApp makes a version of a component fail, whether or not it runs yet, or mends it.
func (h *history) breakApp() {
	name := pick(h, componentNames...) + "-" + pick(h, versions...)
	h.failing[name] = !h.failing[name]
	h.note("%s is broken: %t", name, h.failing[name])
}

func (h *history) refuseAnnotations() {
	if name := pickKey(h, h.apps); name != "" && h.chance(50) {
		h.refusing[name], h.refused[name] = !h.refusing[name], true
		h.note("%s refuses annotations: %t", name, h.refusing[name])
	}
}

// breakSource may go unnoticed by the watch, which then merely falls silent.
func (h *history) breakSource() {
	kind, noticed := pick(h, kindApp, kindRelease, kindCluster, kindCluster), h.chance(70)
	h.note("%s becomes unreadable; noticed: %t", kind, noticed)
	h.unreadable[kind] = true
	if o := h.operator; noticed {
		o.observe(health(kind, "forbidden"))
		o.undelivered[kind] = slices.DeleteFunc(o.undelivered[kind], func(event change) bool { return event.name == "" })
	}
}

func (h *history) healSource() {
	if kind := pickKey(h, h.unreadable); kind != "" {
		h.note("%s becomes readable", kind)
		delete(h.unreadable, kind)
		h.operator.undelivered[kind] = append(h.operator.undelivered[kind], health(kind, ""))
	}
}

// landLateWrites lets the removals that timed out arrive after all. The operator has caught up by now, so it must
// have changed each object that is needed again, which fails the removal's precondition.
func (h *history) landLateWrites() {
	late := h.late
	h.late = nil
	for _, land := range late {
		land()
	}
}
