package connect

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/giantswarm/microerror"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/kube"
)

// NewPing returns a function that fails unless the API server answers. It lists one Release, because /version is also
// answered without etcd, and to a user whose login has expired.
func NewPing(server *rest.Config) (func(context.Context) error, error) {
	client, err := kube.NewClient(server)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	releases := v1alpha1.GroupVersion.WithResource("releases")
	return func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, pingTimeout)
		defer cancel()
		err := client.Request(http.MethodGet, releases, "").Param("limit", "1").Do(ctx).Error()
		switch inRequest, unsent := errors.AsType[*url.Error](err); {
		case err == nil, apierrors.IsForbidden(err), apierrors.IsNotFound(err):
			return nil // A refusal is an answer, and the watch shows it as a doubt.
		case ctx.Err() != nil:
			return fmt.Errorf("no answer in %s", pingTimeout)
		case unsent:
			return inRequest.Err
		}
		return err
	}, nil
}
