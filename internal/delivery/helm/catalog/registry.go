package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/giantswarm/microerror"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	helmregistry "helm.sh/helm/v4/pkg/registry"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
)

// registry is a path in an OCI registry, under which each chart is a repository.
type registry struct {
	url   *url.URL
	limit int64
}

func (r *registry) download(ctx context.Context, session *session, ref Reference) ([]byte, error) {
	charts, err := remote.NewRepository(path.Join(r.url.Host, r.url.Path, ref.Chart))
	if err != nil {
		return nil, microerror.Mask(err)
	}
	credential := auth.Credential{Username: session.access.Username, Password: session.access.Password}
	charts.PlainHTTP = r.url.Scheme == "http"
	charts.Client = &auth.Client{Client: session.client, Cache: session.tokens, Credential: auth.StaticCredential(r.url.Host, credential)}

	tag := strings.ReplaceAll(ref.Version, "+", "_") // As helm push has it: a tag cannot hold a plus.
	name := charts.Reference.String() + ":" + tag
	manifest, err := r.readManifest(ctx, charts, tag)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	for _, layer := range manifest.Layers {
		if layer.MediaType != helmregistry.ChartLayerMediaType && layer.MediaType != helmregistry.LegacyChartLayerMediaType {
			continue
		}
		if layer.Size > r.limit {
			return nil, tooLarge(name, r.limit)
		}
		archive, err := content.FetchAll(ctx, charts.Blobs(), layer)
		return archive, microerror.Mask(err)
	}
	return nil, fmt.Errorf("%s: manifest does not contain a layer with mediatype %s", name, helmregistry.ChartLayerMediaType)
}

func (r *registry) readManifest(ctx context.Context, charts *remote.Repository, tag string) (ocispec.Manifest, error) {
	var manifest ocispec.Manifest
	descriptor, body, err := charts.FetchReference(ctx, tag)
	if err != nil {
		return manifest, microerror.Mask(err)
	}
	defer func() { _ = body.Close() }()
	if descriptor.Size > r.limit {
		return manifest, tooLarge("the manifest of "+charts.Reference.String(), r.limit)
	}
	raw, err := content.ReadAll(body, descriptor)
	if err == nil {
		err = json.Unmarshal(raw, &manifest)
	}
	return manifest, microerror.Mask(err)
}
