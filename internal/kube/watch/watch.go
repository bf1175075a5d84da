package watch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/giantswarm/microerror"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/release-operator/release-operator/internal/kube"
)

// watchLifetime renews watches now and then, which is when a withdrawn permission shows.
const watchLifetime = 5 * time.Minute

type event struct {
	Type   watch.EventType `json:"type"`
	Object json.RawMessage `json:"object"`
}

// watch applies changes until the API server ends the stream, which is no error.
func (m *Cache[T]) watch(ctx context.Context, at endpoint, opened func()) error {
	lifetime := wait.Jitter(watchLifetime, 1)
	ctx, cancel := context.WithTimeout(ctx, lifetime+kube.RequestTimeout)
	defer cancel()
	stream, err := m.client.collection(at, m.config.Query).
		SetHeader("Accept", m.config.Query.accept("PartialObjectMetadata")).
		Param("watch", "true").
		Param("allowWatchBookmarks", "true").
		Param("resourceVersion", m.position()).
		Param("timeoutSeconds", strconv.Itoa(int(lifetime.Seconds()))).
		Stream(ctx)
	if err != nil {
		return microerror.Mask(err)
	}
	defer func() { _ = stream.Close() }()
	opened()

	for decoder := json.NewDecoder(stream); ; {
		var next event
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("watch: %w", err)
		}
		if err := m.handle(next); err != nil {
			return err
		}
	}
}

func (m *Cache[T]) handle(change event) error {
	switch change.Type {
	case watch.Error:
		failure := &apierrors.StatusError{}
		if err := json.Unmarshal(change.Object, &failure.ErrStatus); err != nil {
			return microerror.Mask(err)
		}
		return failure
	case watch.Bookmark:
		bookmark, err := JSON[metav1.PartialObjectMetadata](change.Object)
		if err == nil {
			m.advance(bookmark.ResourceVersion)
		}
		return err
	default:
		object, err := m.config.Decode(change.Object)
		if err != nil {
			return fmt.Errorf("decoding a %s: %w", m.config.Query.Kind, err)
		}
		m.apply(object, change.Type == watch.Deleted)
		return nil
	}
}
