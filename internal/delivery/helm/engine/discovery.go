package engine

import (
	"fmt"
	"sync"
	"time"

	"github.com/giantswarm/microerror"
	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/restmapper"
)

// discoveryLifetime lets a burst of installs share one discovery. It is short because templates ask which APIs exist.
// Applying a CRD refreshes the discovery at once.
const discoveryLifetime = 2 * time.Second

// discovered is the result of one discovery. It is immutable.
type discovered struct {
	started      time.Time
	mapper       meta.RESTMapper
	capabilities *common.Capabilities
}

type sharedDiscovery struct {
	client *discovery.DiscoveryClient

	mu   sync.Mutex
	last discovered
}

// since returns a discovery that began no earlier than the given time.
func (d *sharedDiscovery) since(earliest time.Time) (discovered, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.last.mapper != nil && !d.last.started.Before(earliest) {
		return d.last, nil
	}
	found, err := d.fetch()
	if err != nil {
		return discovered{}, fmt.Errorf("discovery: %w", err)
	}
	d.last = found
	return found, nil
}

func (d *sharedDiscovery) fetch() (discovered, error) {
	started, cached := time.Now(), memory.NewMemCacheClient(d.client)
	version, err := cached.ServerVersion()
	if err != nil {
		return discovered{}, microerror.Mask(err)
	}
	groups, err := restmapper.GetAPIGroupResources(cached)
	if err != nil {
		return discovered{}, microerror.Mask(err)
	}
	versions, err := action.GetVersionSet(cached)
	return discovered{started, restmapper.NewDiscoveryRESTMapper(groups), &common.Capabilities{
		KubeVersion: common.KubeVersion{Version: version.GitVersion, Major: version.Major, Minor: version.Minor},
		APIVersions: versions,
		HelmVersion: common.DefaultCapabilities.HelmVersion,
	}}, microerror.Mask(err)
}

// mapping returns a kind's REST mapping, for any version if none is given. On a miss it refreshes the discovery once.
func (d *sharedDiscovery) mapping(kind schema.GroupKind, version ...string) (mapping *meta.RESTMapping, err error) {
	for _, earliest := range []time.Time{{}, time.Now()} {
		known, failure := d.since(earliest)
		if failure != nil {
			return nil, failure
		}
		mapping, err = known.mapper.RESTMapping(kind, version...)
		if err == nil {
			break
		}
	}
	return mapping, microerror.Mask(err)
}
