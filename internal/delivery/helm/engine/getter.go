package engine

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// clientGetter gives Helm the operator's connection, in place of an ambient kubeconfig.
type clientGetter struct {
	engine    *Engine
	namespace string
}

func (g clientGetter) ToRESTConfig() (*rest.Config, error) {
	return rest.CopyConfig(g.engine.config.RESTConfig), nil
}

func (g clientGetter) ToDiscoveryClient() (discovery.CachedDiscoveryInterface, error) {
	return memory.NewMemCacheClient(g.engine.discovery.client), nil
}

func (g clientGetter) ToRESTMapper() (meta.RESTMapper, error) {
	known, err := g.engine.discovery.since(time.Time{})
	return known.mapper, err
}

func (g clientGetter) ToRawKubeConfigLoader() clientcmd.ClientConfig {
	overrides := &clientcmd.ConfigOverrides{Context: clientcmdapi.Context{Namespace: g.namespace}}
	return clientcmd.NewDefaultClientConfig(*clientcmdapi.NewConfig(), overrides)
}
