package engine

import (
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/giantswarm/microerror"
	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
)

// discoveryLifetime lets a burst of installs share one discovery. Templates ask
// which APIs exist, so it is short; our own CRDs end it at once.
const discoveryLifetime = 2 * time.Second

// served is what the API server offered at one time. It never changes.
type served struct {
	asked        time.Time
	mapper       meta.RESTMapper
	capabilities *common.Capabilities
}

type sharedDiscovery struct {
	client *discovery.DiscoveryClient

	mu   sync.Mutex
	last served
}

func newSharedDiscovery(config *rest.Config, client *http.Client) (*sharedDiscovery, error) {
	direct, err := discovery.NewDiscoveryClientForConfigAndClient(config, client)
	return &sharedDiscovery{client: direct}, microerror.Mask(err)
}

// since gives a discovery that began no earlier than that.
func (d *sharedDiscovery) since(earliest time.Time) (served, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.last.mapper != nil && !d.last.asked.Before(earliest) {
		return d.last, nil
	}
	found, err := d.ask()
	if err != nil {
		return served{}, fmt.Errorf("discovery: %w", err)
	}
	d.last = found
	return found, nil
}

func (d *sharedDiscovery) ask() (served, error) {
	asked, cached := time.Now(), memory.NewMemCacheClient(d.client)
	version, err := cached.ServerVersion()
	if err != nil {
		return served{}, microerror.Mask(err)
	}
	groups, err := restmapper.GetAPIGroupResources(cached)
	if err != nil {
		return served{}, microerror.Mask(err)
	}
	versions, err := action.GetVersionSet(cached)
	return served{asked, restmapper.NewDiscoveryRESTMapper(groups), &common.Capabilities{
		KubeVersion: common.KubeVersion{Version: version.GitVersion, Major: version.Major, Minor: version.Minor},
		APIVersions: versions,
		HelmVersion: common.DefaultCapabilities.HelmVersion,
	}}, microerror.Mask(err)
}

// mapping asks anew before it says that a kind is not served. Without a version, any will do.
func (d *sharedDiscovery) mapping(kind schema.GroupKind, version ...string) (mapping *meta.RESTMapping, err error) {
	for _, earliest := range []time.Time{{}, time.Now()} {
		var known served
		if known, err = d.since(earliest); err != nil {
			return nil, err
		}
		if mapping, err = known.mapper.RESTMapping(kind, version...); err == nil {
			break
		}
	}
	return mapping, microerror.Mask(err)
}
