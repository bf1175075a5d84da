package helm

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/delivery/helm/manifest"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// release is what the back end keeps for one Helm release. Backend.mu guards everything but repairs.
type release struct {
	snapshot
	// reportedName is the name last reported to the observer, or "".
	reportedName string
	watched      *history.Revision
	job          *job
	retry        retry
	timer        *time.Timer
	repairs      *repairs
	// uninstallEnded is when this replica's last attempt to uninstall ended.
	uninstallEnded time.Time
}

// update changes a release under the lock, and reports it.
func (b *Backend) update(name string, change func(*release)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	r := b.releaseOf(name)
	change(r)
	b.report(r)
}

// refresh reports a release again, so that its component is reconciled.
func (b *Backend) refresh(name string) {
	b.update(name, func(*release) {})
}

func (b *Backend) releaseOf(name string) *release {
	if b.releases[name] == nil {
		limiter := rate.NewLimiter(rate.Every(repairInterval), repairBurst)
		b.releases[name] = &release{snapshot: snapshot{helmRelease: name}, repairs: &repairs{limiter: limiter}}
	}
	return b.releases[name]
}

// identify returns the observed component of that name. It reports it again if it was reported under another name.
func (b *Backend) identify(name string) (component.Observed, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	r := b.releases[component.HelmReleaseName(name)]
	if r == nil || !r.exists() {
		return component.Observed{}, false
	}
	r.component = name
	if r.reportedName != name {
		b.report(r)
	}
	return r.identity(), true
}

// report acts on a change to a release: it updates the object watches, notifies the observer, and forgets a release
// of which nothing is left. The caller holds mu.
func (b *Backend) report(r *release) {
	b.watchObjects(r)
	if b.observer != nil {
		name := ""
		if r.exists() {
			name = r.name()
			b.observer.PutObserved(r.observed(b.objects.Lookup))
		}
		if r.reportedName != "" && r.reportedName != name {
			b.observer.DropObserved(r.reportedName)
		}
		r.reportedName = name
	}
	if r.configMap == nil && len(r.history) == 0 && len(r.foreignOwners) == 0 && r.job == nil {
		delete(b.releases, r.helmRelease)
	}
}

// watchObjects watches the objects of the deployed revision. During a Helm action it keeps the previous ones.
func (b *Backend) watchObjects(r *release) {
	deployed := r.deployed()
	if last := r.history.Last(); b.watching == nil || deployed == r.watched || last != nil && last.Busy() {
		return
	}
	var created []manifest.Object
	r.watched = deployed
	if deployed != nil {
		created, r.wasDeployed = deployed.Objects, true
	}
	b.objects.SetObjects(b.watching, r.helmRelease, created)
}

// refreshAt schedules a refresh of the release, in place of any earlier one. The caller holds mu.
func (b *Backend) refreshAt(r *release, at time.Time) {
	if r.timer != nil {
		r.timer.Stop()
	}
	r.timer = time.AfterFunc(time.Until(at), func() { b.refresh(r.helmRelease) })
}
