package inventory

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/giantswarm/microerror"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/kube/watch"
	"github.com/release-operator/release-operator/internal/plan"
)

const definitionTimeout = 10 * time.Second

func ownQuery(kind, resource string) watch.Query {
	return watch.Query{Group: v1alpha1.GroupVersion.Group, Version: v1alpha1.GroupVersion.Version, Kind: kind, Resource: resource}
}

func releaseFeed() feed[*v1alpha1.Release] {
	return feed[*v1alpha1.Release]{
		name:   plan.SourceReleases,
		query:  ownQuery("Release", "releases"),
		decode: decodeRelease,
		put:    (*plan.Fleet).PutRelease,
		drop: func(fleet *plan.Fleet, release *v1alpha1.Release) plan.Touched {
			return fleet.DropRelease(release.Name)
		},
		essential: true,
	}
}

func batchFeed() feed[*v1alpha1.ReleaseBatch] {
	return feed[*v1alpha1.ReleaseBatch]{
		name:    plan.SourceBatches,
		query:   ownQuery("ReleaseBatch", "releasebatches"),
		decode:  watch.JSON[v1alpha1.ReleaseBatch],
		put:     (*plan.Fleet).PutBatch,
		drop:    func(fleet *plan.Fleet, batch *v1alpha1.ReleaseBatch) plan.Touched { return fleet.DropBatch(batch.Name) },
		missing: (*plan.Fleet).SetBatchesMissing,
	}
}

// decodeRelease copes with dates that the API server accepts and Go does not,
// such as 2030-01-31t00:00:00z. One of those must not hide every release.
func decodeRelease(raw []byte) (*v1alpha1.Release, error) {
	if release, err := watch.JSON[v1alpha1.Release](raw); err == nil {
		// Decoding leaves up to half of each list unused, which adds up over a thousand releases.
		release.Spec.Apps, release.Spec.Components = slices.Clone(release.Spec.Apps), slices.Clone(release.Spec.Components)
		return release, nil
	}
	var lenient struct {
		v1alpha1.Release
		Spec struct {
			v1alpha1.ReleaseSpec
			Date          string `json:"date"`
			EndOfLifeDate string `json:"endOfLifeDate"`
		} `json:"spec"`
	}
	if err := json.Unmarshal(raw, &lenient); err != nil {
		return nil, microerror.Mask(err)
	}
	release := lenient.Release
	release.ManagedFields, release.Spec = nil, lenient.Spec.ReleaseSpec
	release.Spec.Date, release.Spec.EndOfLifeDate = lenientTime(lenient.Spec.Date), lenientTime(lenient.Spec.EndOfLifeDate)
	return &release, nil
}

// lenientTime is the zero time for text that makes no sense.
func lenientTime(text string) *metav1.Time {
	if text == "" {
		return nil
	}
	parsed, _ := time.Parse(time.RFC3339, strings.ToUpper(text))
	return &metav1.Time{Time: parsed}
}

// hasOldSchema reports whether the installed Release CRD is one that prunes our status.
func hasOldSchema(ctx context.Context, client *watch.Client) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, definitionTimeout)
	defer cancel()
	definition, err := client.Definition(ctx, "releases."+v1alpha1.GroupVersion.Group)
	if err != nil {
		return false, microerror.Mask(err)
	}
	return !slices.ContainsFunc(definition.Spec.Versions, func(version apiextensionsv1.CustomResourceDefinitionVersion) bool {
		if version.Name != v1alpha1.GroupVersion.Version || version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
			return false
		}
		_, found := version.Schema.OpenAPIV3Schema.Properties["status"].Properties["conditions"]
		return found
	}), nil
}
