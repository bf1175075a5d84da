package controller

import (
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/plan"
	planapps "github.com/release-operator/release-operator/internal/plan/apps"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/use"
	"github.com/release-operator/release-operator/service/controller/resource/apps"
)

// appsWorkers is more than other controllers have, since a worker waits for seconds on a cluster that does not answer.
const appsWorkers = 32

// Apps builds the apps controller, the only writer of the apps' HelmReleases and values. It reconciles one
// cluster when its record or one of its HelmReleases changes. The health of a cluster in a rollout is read once in each interval.
func (c Config) Apps(writer apps.Writer, interval time.Duration) Controller {
	var mu sync.Mutex
	scopes := map[string]*apps.Scope{}
	built := newController(fleet.KindApps, chain.Config[*apps.Scope]{
		Load: func(key string) (*apps.Scope, chain.Mode) {
			var work use.AppsWork
			namespace, name, _ := strings.Cut(key, "/")
			c.Cache.Read(func(view plan.View) { work = view.AppsWork(types.NamespacedName{Namespace: namespace, Name: name}) })
			mu.Lock()
			defer mu.Unlock()
			if work.Owner.Name == "" {
				delete(scopes, key)
				return &apps.Scope{AppsWork: work}, chain.Delete
			}
			if scopes[key] == nil {
				scopes[key] = &apps.Scope{}
			}
			scopes[key].AppsWork = work
			return scopes[key], chain.Create
		},
		Handlers: []chain.Handler[*apps.Scope]{
			apps.Maintain{Writer: writer, Now: c.Cache.Now},
			apps.Deploy{Cache: c.Cache, Writer: writer, Interval: interval},
		},
		OnRefusal: recordRefusals(c.Events, apps.Reference),
	})
	built.Workers = appsWorkers
	return built
}

// Chart builds the chart controller. Clusters share the charts of their apps, so those have a writer of their
// own. It reconciles a HelmChart when that changes, or when the first HelmRelease refers to it or the last no longer does.
func (c Config) Chart(writer apps.ChartWriter) Controller {
	return newController(fleet.KindChart, chain.Config[planapps.ChartChange]{
		Load: func(name string) (change planapps.ChartChange, _ chain.Mode) {
			c.Cache.Read(func(view plan.View) { change = planapps.DecideChart(view.InstalledApps(), name, view.Now) })
			if change.Delete {
				return change, chain.Delete
			}
			return change, chain.Create
		},
		Handlers: []chain.Handler[planapps.ChartChange]{apps.Chart{Writer: writer, Now: c.Cache.Now}},
	})
}
