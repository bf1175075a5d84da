package engine

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/release-operator/release-operator/internal/delivery/helm/history"
)

// store wraps Helm's Secret client. It annotates the revision that a run creates, which Helm cannot do, and passes each
// reply to observe. Errors are not wrapped, because Helm inspects them.
type store struct {
	typedcorev1.SecretInterface
	observe     func(*history.Revision)
	annotations map[string]string
	created     string
}

func (s *store) Create(ctx context.Context, secret *corev1.Secret, options metav1.CreateOptions) (*corev1.Secret, error) {
	s.created, secret.Annotations = secret.Name, s.annotations
	return s.observed(s.SecretInterface.Create(ctx, secret, options))
}

func (s *store) Update(ctx context.Context, secret *corev1.Secret, options metav1.UpdateOptions) (*corev1.Secret, error) {
	if secret.Name == s.created {
		secret.Annotations = s.annotations
	}
	return s.observed(s.SecretInterface.Update(ctx, secret, options))
}

func (s *store) observed(written *corev1.Secret, err error) (*corev1.Secret, error) {
	if err == nil {
		s.observe(history.Read(written))
	}
	return written, err
}
