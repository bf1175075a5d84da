package flag

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/giantswarm/microerror"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// connection holds the options that select the API server.
type connection struct {
	kubeconfigPath, context string
	kubeconfigText          string
	address                 string
	inCluster               bool
	tls                     rest.TLSClientConfig
}

func (c connection) check() error {
	if c.kubeconfigText != "" && !strings.ContainsAny(c.kubeconfigText, "\n{") {
		return errors.New("service.kubernetes.kubeconfig takes a kubeconfig's text; for a file use --kubeconfig")
	}
	return nil
}

// RESTConfig returns the client config for the API server. It never falls back to ~/.kube/config by itself: an operator
// must not start on whatever cluster was used last.
func (o Options) RESTConfig() (*rest.Config, error) {
	config, err := o.connection.load()
	if err != nil {
		return nil, fmt.Errorf("finding the API server: %w", err)
	}
	return config, nil
}

func (c connection) load() (*rest.Config, error) {
	inPod := c.inCluster && os.Getenv("KUBERNETES_SERVICE_HOST") != ""
	switch {
	case c.kubeconfigPath != "" || c.context != "":
		return c.loadAsKubectl()
	case c.kubeconfigText != "":
		return clientcmd.RESTConfigFromKubeConfig([]byte(c.kubeconfigText))
	case c.address != "" && !inPod:
		return &rest.Config{Host: c.address, TLSClientConfig: c.tls}, nil
	case os.Getenv(clientcmd.RecommendedConfigPathEnvVar) != "":
		return c.loadAsKubectl()
	case inPod:
		return rest.InClusterConfig()
	}
	return nil, errors.New("outside a pod, or with service.kubernetes.incluster off, " +
		"give --kubeconfig, --context, KUBECONFIG or service.kubernetes.address")
}

// loadAsKubectl loads a kubeconfig. It avoids client-go's deferred loader, which falls back to the in-cluster config
// when a file is empty.
func (c connection) loadAsKubectl() (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = c.kubeconfigPath, nil
	kubeconfig, err := rules.Load()
	if err != nil {
		return nil, microerror.Mask(err)
	}
	var none clientcmd.ConfigOverrides
	config, err := clientcmd.NewNonInteractiveClientConfig(*kubeconfig, c.context, &none, rules).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("no cluster is selected in %s", strings.Join(rules.GetLoadingPrecedence(), ", "))
	}
	return config, microerror.Mask(err)
}
