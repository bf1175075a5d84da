package component_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/release-operator/release-operator/internal/plan/component"
)

// These names are stored in clusters. A change to one orphans what runs under it.
func TestNamesNeverChange(t *testing.T) {
	for _, c := range []struct{ name, version, object, helm string }{
		{"web", "1.0.0", "web-1.0.0", "web-1-0-0"},
		{"web", "1.0.0-rc1", "web-1.0.0-rc1", "web-1-0-0-rc1"},
		{"web", "1.0.0-rc.1", "web-1.0.0-rc.1", "web-1-0-0-rc-1-x59ba1ba4f5"},
		{"web", "1.0.0+build", "web-1-0-0-build-x50bd10bd79", "web-1-0-0-build-x50bd10bd79"},
		{"3scale", "1.0.0", "3scale-1.0.0", "c3scale-1-0-0-x215a9d72d9"},
	} {
		object := component.ObjectName(c.name, c.version)
		if helm := component.HelmReleaseName(object); object != c.object || helm != c.helm {
			t.Errorf("%s %s: got %s and %s, want %s and %s", c.name, c.version, object, helm, c.object, c.helm)
		}
	}
}

func TestNamesAreValidAndDistinct(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	some := func(parts ...string) string {
		var text string
		for range random.IntN(4) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	components, objects := map[string]string{}, map[string]string{}
	for range 20000 {
		name := some("a", "A", "-", ".", "_", "1", "é", strings.Repeat("n", 30))
		version := "1.0.0" + some("-1", ".1", "-a", "+a", "-A", "-")
		object := component.ObjectName(name, version)
		helm := component.HelmReleaseName(object)
		if problems := append(validation.IsDNS1123Subdomain(object),
			validation.IsDNS1035Label(helm)...); len(problems) > 0 || max(len(object), len(helm)) > 53 {
			t.Fatalf("%q %q gives %q and %q: %v", name, version, object, helm, problems)
		}
		if other, taken := components[object]; taken && other != name+" "+version {
			t.Fatalf("%q and %q share %s", other, name+" "+version, object)
		}
		if other, taken := objects[helm]; taken && other != object {
			t.Fatalf("%s and %s share the Helm release %s", other, object, helm)
		}
		components[object], objects[helm] = name+" "+version, object
	}
}
