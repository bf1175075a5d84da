package apps

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/fleet"
)

// placeholder matches the name of a fact of the cluster. Any other ${...} belongs to the chart.
var placeholder = regexp.MustCompile(`\$\{cluster\.[^}"\\]*\}`)

// ErrUnset is the error for a fact that exists, and that one cluster does not have.
var ErrUnset = errors.New("the cluster does not have it")

// ValuesFor returns an app's values for one cluster as JSON, or nil if it has none, and the objects in the cluster's
// namespace that have more. topology is the release's, and may be nil.
func ValuesFor(
	app *v1alpha1.ReleaseSpecApp, cluster *fleet.Cluster, topology *v1alpha1.ReleaseTopology,
) (values []byte, sources []v1alpha1.ClusterValuesReference, err error) {
	lookUp := func(match string) string {
		value, problem := fact(match[len("${cluster."):len(match)-1], cluster, topology)
		if problem != nil && (err == nil || errors.Is(err, ErrUnset)) {
			err = fmt.Errorf("%s: %w", match, problem)
		}
		return value
	}
	if app.Values != nil && len(app.Values.Raw) > len("{}") {
		// In JSON a placeholder can only stand inside a string, so text that is escaped stays text.
		values = []byte(placeholder.ReplaceAllStringFunc(string(app.Values.Raw), func(match string) string {
			quoted, _ := json.Marshal(lookUp(match)) // A string always encodes.
			return string(quoted[1 : len(quoted)-1])
		}))
	}
	for _, source := range app.ClusterValuesFrom {
		source.Name, source.Key = placeholder.ReplaceAllStringFunc(source.Name, lookUp), cmp.Or(source.Key, v1alpha1.DefaultValuesKey)
		if err == nil && len(validation.IsDNS1123Subdomain(source.Name)) > 0 {
			err = fmt.Errorf("clusterValuesFrom: %q is no name of a %s", source.Name, source.Kind)
		}
		sources = append(sources, source)
	}
	return values, sources, err
}

func fact(name string, cluster *fleet.Cluster, topology *v1alpha1.ReleaseTopology) (value string, _ error) {
	kind, key, _ := strings.Cut(name, ".")
	switch settings := cluster.Settings; {
	case name == "name":
		value = cluster.Name
	case name == "namespace":
		value = cluster.Namespace
	case name == "endpoint.host":
		value = settings.Host
	case name == "endpoint.port" && settings.Port != 0:
		value = strconv.Itoa(int(settings.Port))
	case name == "endpoint.port":
	case name == "podCIDRs":
		value = settings.PodCIDRs
	case name == "serviceCIDRs":
		value = settings.ServiceCIDRs
	case kind == "labels" && key != "":
		if label, found := cluster.Labels[key]; found {
			return label, nil
		}
	case kind == "variables" && key != "":
		return variable(key, cluster, topology)
	default:
		return "", errors.New("there is no such fact; use name, namespace, labels.KEY, variables.NAME, endpoint.host, " +
			"endpoint.port, podCIDRs or serviceCIDRs")
	}
	if value == "" {
		return "", ErrUnset
	}
	return value, nil
}

// variable prefers the release's value, which the cluster only gets after the apps that come before Kubernetes. One that
// is no string is given as JSON.
func variable(name string, cluster *fleet.Cluster, topology *v1alpha1.ReleaseTopology) (text string, _ error) {
	var raw []byte
	for _, own := range slices.Backward(cluster.Settings.Variables()) {
		if own.Name == name {
			raw = own.Value
		}
	}
	if topology != nil && topology.Variables[name].Raw != nil {
		raw = topology.Variables[name].Raw
	}
	if raw == nil {
		return "", ErrUnset
	}
	if json.Unmarshal(raw, &text) != nil {
		text = string(raw)
	}
	return text, nil
}

// maxDepth is far more than any chart needs. Each level parses all that is below it again.
const maxDepth = 32

// ImageKeys returns the sorted keys, such as image.tag, at which values fix the version of an image. A new chart would
// then run the old one.
func ImageKeys(values []byte) (keys []string) {
	leaves := flatten("", values)
	for _, key := range slices.Sorted(maps.Keys(leaves)) {
		var text string
		if json.Unmarshal(leaves[key], &text) != nil {
			text = string(leaves[key])
		}
		path := strings.ToLower(key)
		name := path[strings.LastIndex(path, ".")+1:]
		tagOrDigest := strings.HasSuffix(name, "tag") || strings.HasSuffix(name, "digest") || name == "sha" || name == "version"
		wholeImage := (strings.HasSuffix(name, "image") || name == "override") && strings.ContainsAny(text[strings.LastIndex(text, "/")+1:], ":@")
		besideImage := name == "version" && leaves[strings.TrimSuffix(key, "version")+"image"] != nil
		if text != "" && text != "true" && text != "false" && (name == "tag" || besideImage || strings.Contains(path, "image") && (tagOrDigest || wholeImage)) {
			keys = append(keys, key)
		}
	}
	return keys
}

// flatten returns each value that is not an object, by its path.
func flatten(path string, value json.RawMessage) map[string]json.RawMessage {
	var fields map[string]json.RawMessage
	if strings.Count(path, ".") >= maxDepth || json.Unmarshal(value, &fields) != nil || fields == nil {
		return map[string]json.RawMessage{path: value}
	}
	leaves := map[string]json.RawMessage{}
	for name, field := range fields {
		maps.Copy(leaves, flatten(strings.TrimPrefix(path+"."+name, "."), field))
	}
	return leaves
}

// AnyImage takes the place of the ImageKeys of values that could not be checked.
const AnyImage = "*"

// PinnedImage says which of the ImageKeys of an app's adopted values the release's values do not override, or returns "".
func PinnedImage(keys []string, values []byte) string {
	if slices.Contains(keys, AnyImage) {
		return "its adopted values are missing, invalid or too large to check, so a new chart might run the old image; " +
			"correct their Secret, or list the app in the Cluster's annotation " + v1alpha1.AnnotationKeepImages
	}
	overridden := flatten("", values)
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return overridden[key] != nil })
	if len(keys) == 0 {
		return ""
	}
	return "its adopted values set " + strings.Join(keys, ", ") + ", so a new chart would run the old image; take that out of " +
		"their Secret, set it in the release, or list the app in the Cluster's annotation " + v1alpha1.AnnotationKeepImages
}
