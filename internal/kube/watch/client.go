// Package watch keeps a local copy of one kind, and knows when that copy
// cannot be trusted.
//
// An informer will not do where a missing object means "delete": it hides
// failed watches, stays on one API version, may start from a stale list, and
// stops at the first object that it cannot decode.
package watch

import (
	"context"
	"sync"

	"github.com/giantswarm/microerror"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/release-operator/release-operator/internal/kube"
)

// Client is a connection to one API server, shared by mirrors and one-off lists.
type Client struct {
	// Kube is the connection, which writers share.
	Kube *kube.Client

	// definitions follows the CRDs, so that mirrors learn of new ones without polling.
	definitions *Cache[*metav1.PartialObjectMetadata]

	mu        sync.Mutex
	followers map[*follower]struct{}
}

// NewClient builds a client. It does not contact the API server.
func NewClient(config *rest.Config) (*Client, error) {
	connection, err := kube.NewClient(config)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	client := &Client{Kube: connection, followers: map[*follower]struct{}{}}
	client.definitions = New(client, Config[*metav1.PartialObjectMetadata]{
		Query:    definitionsQuery,
		Decode:   decodeDefinition,
		OnChange: client.definitionChanged,
	})
	return client, nil
}

// Run follows the CRDs until ctx ends. Watches need it; one-off lists do not.
func (c *Client) Run(ctx context.Context) {
	c.definitions.Run(ctx)
}
