package localcluster

import (
	"context"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/giantswarm/microerror"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// GroupAdmins is the group whose members may do everything.
const GroupAdmins = "system:masters"

const (
	contextName   = "release-operator-local"
	tokenLifetime = 24 * time.Hour
)

// Identity is someone who can talk to the cluster.
type Identity struct {
	// Name is the user name that the API server sees.
	Name string
	// Kubeconfig is the path of a self-contained kubeconfig for this identity.
	Kubeconfig string

	config *rest.Config
}

// Config is a fresh client configuration, without client-side rate limits.
func (i Identity) Config() *rest.Config { return rest.CopyConfig(i.config) }

// Client returns an uncached client that acts as this identity.
func (i Identity) Client() (client.WithWatch, error) { return NewClient(i.Config()) }

// Environ is an environment for a program that acts as this identity. It leaves
// the program no way to another cluster, and none of the user's Helm settings.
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
	core, err := corev1client.NewForConfig(c.Config())
	if err != nil {
		return Identity{}, microerror.Mask(err)
	}
	accounts := core.ServiceAccounts(namespace)
	_, err = accounts.Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return Identity{}, microerror.Mask(err)
	}
	token, err := accounts.CreateToken(ctx, name, &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(tokenLifetime.Seconds()))},
	}, metav1.CreateOptions{})
	if err != nil {
		return Identity{}, microerror.Mask(err)
	}
	return c.identity(fmt.Sprintf("system:serviceaccount:%s:%s", namespace, name), &clientcmdapi.AuthInfo{Token: token.Status.Token})
}

func (c *Cluster) identity(name string, credentials *clientcmdapi.AuthInfo) (Identity, error) {
	kubeconfig, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{contextName: {Server: "https://" + c.address.String(), CertificateAuthorityData: c.ca.pem}},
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
