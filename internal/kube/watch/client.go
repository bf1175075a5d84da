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
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
)

// Client is a connection to one API server, shared by mirrors and one-off lists.
type Client struct {
	rest *rest.RESTClient

	// definitions follows the CRDs, so that mirrors learn of new ones without polling.
	definitions *Mirror[*metav1.PartialObjectMetadata]

	mu        sync.Mutex
	followers map[*follower]struct{}
}

// NewClient makes no request.
func NewClient(config *rest.Config) (*Client, error) {
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"})

	config = rest.CopyConfig(config)
	config.ContentType, config.AcceptContentTypes = runtime.ContentTypeJSON, runtime.ContentTypeJSON
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.QPS = -1 // The API server's priority and fairness does the limiting.
	if config.UserAgent == "" {
		config.UserAgent = rest.DefaultKubernetesUserAgent()
	}
	restClient, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, microerror.Mask(err)
	}

	client := &Client{rest: restClient, followers: map[*follower]struct{}{}}
	client.definitions = New(client, Config[*metav1.PartialObjectMetadata]{
		Query:    definitionsQuery,
		Decode:   decodeDefinition,
		OnChange: client.definitionChanged,
	})
	return client, nil
}

// Run follows the CRDs until ctx ends. Mirrors need it; one-off lists do not.
func (c *Client) Run(ctx context.Context) {
	c.definitions.Run(ctx)
}
