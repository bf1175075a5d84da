// Package connect reads a management cluster for someone who asks a question:
// with their kubeconfig, and with the settings of the operator that runs there.
package connect

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/giantswarm/microerror"
	"github.com/spf13/pflag"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/release-operator/release-operator/flag"
	"github.com/release-operator/release-operator/internal/delivery/backends"
	"github.com/release-operator/release-operator/internal/inventory"
)

// probeTimeout is how long an API server has to show that it is there.
const probeTimeout = 5 * time.Second

// Flags say which cluster to ask, and how.
type Flags struct {
	// Timeout bounds one read of a cluster.
	Timeout time.Duration

	kubeconfig     string
	operatorConfig string
	options        func(config []byte) (flag.Options, error)
}

// Register adds the flags, all but --context: one command takes several.
func Register(flags *pflag.FlagSet) *Flags {
	f := &Flags{options: flag.RegisterShared(flags)}
	flags.StringVar(&f.kubeconfig, "kubeconfig", "", "kubeconfig file, as for kubectl")
	flags.DurationVar(&f.Timeout, "timeout", 30*time.Second, "give up on what has not been read by then")
	flags.StringVar(&f.operatorConfig, "operator-config", "",
		"the operator's ConfigMap as NAMESPACE/NAME, or \"none\" to go by the flags alone (default: find "+configMapName+")")
	return f
}

// Target is a cluster that answers, and the settings by which it is judged.
type Target struct {
	// Context is the name of the kubeconfig's context.
	Context   string
	REST      *rest.Config
	Inventory inventory.Settings
	Delivery  backends.Config
	Timeout   time.Duration
	// Assumed says why the operator's own settings are not known, or is "".
	Assumed string

	// hidden is true if there may well be an operator, whose ConfigMap the user cannot read.
	hidden bool
}

// Connect finds the cluster of a context, "" for the current one, and its operator's settings.
func (f *Flags) Connect(ctx context.Context, contextName string) (*Target, error) {
	if f.Timeout <= 0 {
		return nil, errors.New("--timeout must be more than 0")
	}
	target := &Target{Timeout: f.Timeout}
	var err error
	if target.REST, target.Context, err = f.load(contextName); err != nil {
		return nil, err
	}
	target.REST.WarningHandler, target.REST.QPS = rest.NoWarnings{}, -1
	core, err := corev1client.NewForConfig(target.REST)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	limit := min(f.Timeout, probeTimeout)
	err = probe(ctx, core.RESTClient(), limit)
	if errors.Is(err, context.DeadlineExceeded) && target.REST.ExecProvider != nil {
		err = probe(ctx, core.RESTClient(), limit) // The first may have spent its time on a login.
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", target.REST.Host, err)
	}
	ctx, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	return target, f.settle(ctx, core, target)
}

func probe(ctx context.Context, client rest.Interface, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	switch err := client.Get().AbsPath("/version").MaxRetries(0).Do(ctx).Error(); {
	case apierrors.IsForbidden(err):
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("no answer in %s: %w", limit, context.DeadlineExceeded)
	default:
		if inRequest, found := errors.AsType[*url.Error](err); found {
			return inRequest.Err // The caller names the server.
		}
		return err
	}
}
