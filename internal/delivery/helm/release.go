package helm

import (
	"time"

	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// release is what the back end keeps for one Helm release. Backend.mu guards all but repairs.
type release struct {
	facts
	// told is the name under which the observer knows it, or "".
	told     string
	followed *history.Revision
	job      *job
	retry    retry
	alarm    *time.Timer
	repairs  *repairs
}

// update changes what is known of a Helm release, and tells the observer.
func (b *Backend) update(name string, change func(*release)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	r := b.releaseOf(name)
	change(r)
	b.tell(r)
}

// refresh has the component reconciled.
func (b *Backend) refresh(name string) {
	b.update(name, func(*release) {})
}

func (b *Backend) releaseOf(name string) *release {
	if b.releases[name] == nil {
		b.releases[name] = &release{facts: facts{helmRelease: name}, repairs: newRepairs()}
	}
	return b.releases[name]
}

// identify gives the instance of a component, and tells of it anew if it went by another name.
func (b *Backend) identify(name string) (component.Observed, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	r := b.releases[component.HelmReleaseName(name)]
	if r == nil || !r.exists() {
		return component.Observed{}, false
	}
	if r.component = name; r.told != name {
		b.tell(r)
	}
	return r.identity(), true
}

// tell draws the consequences of a change. The caller holds the lock.
func (b *Backend) tell(r *release) {
	b.follow(r)
	if b.observer != nil {
		name := ""
		if r.exists() {
			name = r.name()
			b.observer.PutObserved(r.observed(b.objects.Lookup))
		}
		if r.told != "" && r.told != name {
			b.observer.DropObserved(r.told)
		}
		r.told = name
		b.resumeUninstall(r)
	}
	if r.record == nil && len(r.history) == 0 && len(r.foreignOwners) == 0 && r.job == nil {
		delete(b.releases, r.helmRelease)
	}
}

// follow watches the objects of the deployed revision. During an action it keeps those of the one before.
func (b *Backend) follow(r *release) {
	deployed := r.deployed()
	if last := r.history.Last(); b.watching == nil || deployed == r.followed || last != nil && last.Busy() {
		return
	}
	var made []manifest.Object
	if r.followed = deployed; deployed != nil {
		made, r.ran = deployed.Objects, true
	}
	b.objects.Follow(b.watching, r.helmRelease, made)
}

// wakeAt replaces the release's alarm. The caller holds the lock.
func (b *Backend) wakeAt(r *release, at time.Time) {
	if r.alarm != nil {
		r.alarm.Stop()
	}
	r.alarm = time.AfterFunc(time.Until(at), func() { b.refresh(r.helmRelease) })
}
