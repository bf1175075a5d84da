package engine

import (
	"context"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/release-operator/release-operator/internal/delivery/helm/history"
	"github.com/release-operator/release-operator/internal/kube"
)

// store wraps Helm's Secret client. It annotates the run's revision, which Helm cannot do, and passes each reply to
// ObserveRevision. Errors are not wrapped, because Helm inspects them.
type store struct {
	typedcorev1.SecretInterface
	run *run
	// annotations are written to the Secret that revision names.
	annotations map[string]string
	revision    string
}

func (s *store) Create(ctx context.Context, secret *corev1.Secret, options metav1.CreateOptions) (*corev1.Secret, error) {
	s.revision, secret.Annotations = secret.Name, s.annotations
	return s.observed(s.SecretInterface.Create(ctx, secret, options))
}

func (s *store) Update(ctx context.Context, secret *corev1.Secret, options metav1.UpdateOptions) (*corev1.Secret, error) {
	if secret.Name == s.revision {
		secret.Annotations = s.annotations
	}
	return s.observed(s.SecretInterface.Update(ctx, secret, options))
}

// Delete makes one attempt, if the action is still wanted. The typed client would resend it after a 429.
func (s *store) Delete(_ context.Context, name string, _ metav1.DeleteOptions) error {
	if err := s.run.mayProceed(); err != nil {
		return err
	}
	secrets := corev1.SchemeGroupVersion.WithResource("secrets")
	request := s.run.config.Client.Request(http.MethodDelete, secrets, s.run.owner.Namespace)
	_, err := kube.Do(s.run.ctx, request.Name(name).MaxRetries(0))
	return err
}

func (s *store) observed(written *corev1.Secret, err error) (*corev1.Secret, error) {
	if err == nil {
		s.run.config.ObserveRevision(history.Read(written))
	}
	return written, err
}
