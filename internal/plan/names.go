package plan

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// maxNameLength is Helm's limit for a release name, which App admission enforces too.
const maxNameLength = 53

var (
	notNameCharacters = regexp.MustCompile(`[^a-z0-9]+`)
	// plainObjectName matches the names that stay distinct when their dots become dashes.
	plainObjectName = regexp.MustCompile(`^[a-z][a-z0-9-]*-\d+\.\d+\.\d+(-[a-z][a-z0-9]*)?$`)
)

// ObjectName names a component's App, Config or HelmRelease. It is v4's name
// wherever that is valid.
func ObjectName(name, version string) string {
	joined := name + "-" + version
	if len(joined) <= maxNameLength && len(validation.IsDNS1123Subdomain(joined)) == 0 {
		return joined
	}
	return HashedName(maxNameLength, name, version)
}

// HelmReleaseName names the Helm release of an object under the flux and helm
// back ends. Charts name Services after it, so it has no dots and starts with a letter.
func HelmReleaseName(object string) string {
	switch {
	case plainObjectName.MatchString(object):
		return strings.ReplaceAll(object, ".", "-")
	case len(validation.IsDNS1035Label(object)) == 0:
		return object // Only a hashed object name has no dots, and that is distinct already.
	}
	return HashedName(maxNameLength, object)
}

// HashedName is a DNS-1035 label of at most limit characters that reads like
// its parts, and differs for different parts.
func HashedName(limit int, parts ...string) string {
	suffix := "-x" + digest(parts...)[:10]
	stem := strings.Trim(notNameCharacters.ReplaceAllString(strings.ToLower(strings.Join(parts, "-")), "-"), "-")
	if stem == "" || stem[0] < 'a' {
		stem = "c" + stem
	}
	return strings.TrimRight(stem[:min(len(stem), limit-len(suffix))], "-") + suffix
}
