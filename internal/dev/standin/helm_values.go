package standin

import (
	"context"
	"errors"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var errKeyNotFound = errors.New("key not found")

type valuesReference struct {
	Kind, Name, ValuesKey string
	Optional              bool
}

// values returns a HelmRelease's values, or an error in helm-controller's words. It merges only the top level.
func (c helmController) values(ctx context.Context, release helmRelease) (jsonObject, error) {
	merged := jsonObject{}
	for _, reference := range release.Spec.ValuesFrom {
		name := client.ObjectKey{Namespace: release.Namespace, Name: reference.Name}
		var values jsonObject
		content, err := c.readValues(ctx, name, reference)
		if err == nil {
			err = yaml.Unmarshal(content, &values)
		}
		missing := apierrors.IsNotFound(err) || errors.Is(err, errKeyNotFound)
		if err != nil && (!missing || !reference.Optional) {
			// The cause is not wrapped, because a NotFound would not be retried.
			return nil, fmt.Errorf("could not resolve %s chart values reference '%s' with key '%s': %s",
				reference.Kind, name, reference.ValuesKey, err.Error())
		}
		maps.Copy(merged, values)
	}
	maps.Copy(merged, release.Spec.Values)
	return merged, nil
}

func (c helmController) readValues(ctx context.Context, name client.ObjectKey, from valuesReference) ([]byte, error) {
	var secret corev1.Secret
	var configMap corev1.ConfigMap
	object := map[bool]client.Object{true: &secret, false: &configMap}[from.Kind == "Secret"]
	if err := c.client.Get(ctx, name, object); err != nil {
		return nil, err
	}
	if content, found := secret.Data[from.ValuesKey]; found {
		return content, nil
	}
	if content, found := configMap.Data[from.ValuesKey]; found {
		return []byte(content), nil
	}
	return nil, errKeyNotFound
}
