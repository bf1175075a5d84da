package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/giantswarm/microerror"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	helm "helm.sh/helm/v4/pkg/registry"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"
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
	login := auth.Credential{Username: session.access.Username, Password: session.access.Password}
	credential := auth.StaticCredential(r.url.Host, login)
	charts.PlainHTTP = r.url.Scheme == "http"
	charts.Client = &auth.Client{Client: session.client, Cache: session.tokens, Credential: credential}

	tag := strings.ReplaceAll(ref.Version, "+", "_") // As helm push does: a tag cannot hold a plus.
	name := charts.Reference.String() + ":" + tag
	manifest, err := r.readManifest(ctx, charts, tag)
	if err != nil {
		return nil, withTokenHostHint(err, session.access, ref)
	}
	for _, layer := range manifest.Layers {
		if layer.MediaType != helm.ChartLayerMediaType && layer.MediaType != helm.LegacyChartLayerMediaType {
			continue
		}
		if layer.Size > r.limit {
			return nil, tooLarge(name, r.limit)
		}
		archive, err := content.FetchAll(ctx, charts.Blobs(), layer)
		return archive, microerror.Mask(err)
	}
	return nil, fmt.Errorf("%s: manifest does not contain a layer with mediatype %s", name, helm.ChartLayerMediaType)
}

// withTokenHostHint adds a hint to a 401 that may be due to credentials being withheld from a token service.
func withTokenHostHint(err error, access Access, ref Reference) error {
	refusal, refused := errors.AsType[*errcode.ErrorResponse](err)
	if !refused || refusal.StatusCode != http.StatusUnauthorized || access.anonymous() || access.TokenHost != "" {
		return err
	}
	return fmt.Errorf("%w; if the registry's token service is on another host, "+
		"name that as %s.tokenhost in the credentials Secret", err, ref.Catalog)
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
