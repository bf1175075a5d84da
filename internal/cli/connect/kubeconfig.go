package connect

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

func (f *Flags) rules() *clientcmd.ClientConfigLoadingRules {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules, rules.WarnIfAllMissing = f.kubeconfig, nil, false
	return rules
}

// load turns to the pod's own cluster only if no other was asked for.
func (f *Flags) load(contextName string) (*rest.Config, string, error) {
	kubeconfig, err := f.rules().Load()
	if err != nil {
		return nil, "", fmt.Errorf("reading the kubeconfig: %w", err)
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*kubeconfig, contextName, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	switch {
	case err == nil:
		return config, cmp.Or(contextName, kubeconfig.CurrentContext), nil
	case contextName != "" && kubeconfig.Contexts[contextName] == nil:
		return nil, "", fmt.Errorf("the kubeconfig has no context %q", contextName)
	case !clientcmd.IsEmptyConfig(err):
		return nil, "", fmt.Errorf("reading the kubeconfig: %w", err)
	}
	if f.kubeconfig+contextName+os.Getenv(clientcmd.RecommendedConfigPathEnvVar) == "" {
		if config, err := rest.InClusterConfig(); err == nil {
			return config, "in-cluster", nil
		}
	}
	return nil, "", errors.New("no cluster is selected: give --kubeconfig or --context, or set KUBECONFIG")
}

// Contexts gives the sorted names of the kubeconfig's contexts, or none if it cannot be read.
func (f *Flags) Contexts() []string {
	kubeconfig, err := f.rules().Load()
	if err != nil {
		return nil
	}
	return slices.Sorted(maps.Keys(kubeconfig.Contexts))
}
