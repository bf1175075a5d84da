package localcluster

import (
	"context"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	applicationv1alpha1 "github.com/giantswarm/apiextensions-application/api/v1alpha1"
	"github.com/giantswarm/microerror"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// GroupAdmins is the group whose members may do everything.
const GroupAdmins = "system:masters"

const (
	contextName   = "release-operator-local"
	tokenLifetime = 24 * time.Hour
)

// Identity is a user or ServiceAccount, with its credentials.
type Identity struct {
	// Name is the user name that the API server sees.
	Name string
	// Kubeconfig is the path of a self-contained kubeconfig for this identity.
	Kubeconfig string

	config *rest.Config
}

// Config returns a fresh client configuration, without client-side rate limits.
func (i Identity) Config() *rest.Config { return rest.CopyConfig(i.config) }

// Client returns an uncached client that acts as this identity.
func (i Identity) Client() (client.WithWatch, error) { return NewClient(i.Config()) }

// Environ returns the environment for a program that acts as this identity. It omits every variable that could point to
// another cluster, and the user's Helm settings.
func (i Identity) Environ() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "KUBERNETES_") || strings.HasPrefix(variable, "HELM_")
	})
	helmHome := filepath.Join(filepath.Dir(i.Kubeconfig), "helm")
	return append(inherited, "KUBECONFIG="+i.Kubeconfig,
		"HELM_CACHE_HOME="+helmHome, "HELM_CONFIG_HOME="+helmHome, "HELM_DATA_HOME="+helmHome)
}

// User returns a user who may do what RBAC grants to that name or those groups.
func (c *Cluster) User(name string, groups ...string) (Identity, error) {
	pair, err := c.ca.issue(pkix.Name{CommonName: name, Organization: groups}, x509.ExtKeyUsageClientAuth)
	if err != nil {
		return Identity{}, microerror.Mask(err)
	}
	return c.identity(name, &clientcmdapi.AuthInfo{ClientCertificateData: pair.certificate, ClientKeyData: pair.key})
}

// ServiceAccount returns that ServiceAccount with a real token, and creates it if it is missing.
func (c *Cluster) ServiceAccount(ctx context.Context, namespace, name string) (Identity, error) {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	if err := c.Client.Create(ctx, account); client.IgnoreAlreadyExists(err) != nil {
		return Identity{}, microerror.Mask(err)
	}
	token := &authenticationv1.TokenRequest{}
	token.Spec.ExpirationSeconds = new(int64(tokenLifetime.Seconds()))
	if err := c.Client.SubResource("token").Create(ctx, account, token); err != nil {
		return Identity{}, microerror.Mask(err)
	}
	return c.identity("system:serviceaccount:"+namespace+":"+name, &clientcmdapi.AuthInfo{Token: token.Status.Token})
}

func (c *Cluster) identity(name string, credentials *clientcmdapi.AuthInfo) (Identity, error) {
	server := &clientcmdapi.Cluster{Server: "https://" + c.address.String(), CertificateAuthorityData: c.ca.pem}
	kubeconfig, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{contextName: server},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: credentials},
		Contexts:       map[string]*clientcmdapi.Context{contextName: {Cluster: contextName, AuthInfo: name}},
		CurrentContext: contextName,
	})
	if err != nil {
		return Identity{}, microerror.Mask(err)
	}
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	if err != nil {
		return Identity{}, microerror.Mask(err)
	}
	config.QPS = -1

	file, err := os.CreateTemp(c.dir, "kubeconfig-")
	if err != nil {
		return Identity{}, microerror.Mask(err)
	}
	_, err = file.Write(kubeconfig)
	return Identity{Name: name, Kubeconfig: file.Name(), config: config}, errors.Join(err, file.Close())
}

// NewClient returns an uncached client that knows Kubernetes' own kinds, CRDs, Apps and ours.
func NewClient(config *rest.Config) (client.WithWatch, error) {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(
		clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme, applicationv1alpha1.AddToScheme, v1alpha1.AddToScheme)
	if err := builder.AddToScheme(scheme); err != nil {
		return nil, microerror.Mask(err)
	}
	c, err := client.NewWithWatch(config, client.Options{Scheme: scheme})
	return c, microerror.Mask(err)
}
