package flag

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/move"
)

// address is a URL to listen on. An empty one is nil.
type address struct{ target **url.URL }

func newAddress(target **url.URL, defaultHost string) address {
	if defaultHost != "" {
		*target = &url.URL{Scheme: "http", Host: defaultHost}
	}
	return address{target}
}

func (address) Type() string { return "URL" }

func (a address) String() string {
	if *a.target == nil {
		return ""
	}
	return (*a.target).String()
}

func (a address) Set(text string) error {
	if text == "" {
		*a.target = nil
		return nil
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return errors.New("want a URL such as http://0.0.0.0:8000")
	}
	*a.target = parsed
	return nil
}

type byteSize int64

func (*byteSize) Type() string { return "size" }

func (b *byteSize) String() string {
	return resource.NewQuantity(int64(*b), resource.BinarySI).String()
}

func (b *byteSize) Set(text string) error {
	quantity, err := resource.ParseQuantity(text)
	if err != nil || quantity.CmpInt64(quantity.Value()) != 0 { // 20m is a fiftieth of a byte.
		return fmt.Errorf("%q is not a size such as 20Mi", text)
	}
	*b = byteSize(quantity.Value())
	return nil
}

// sources is the flag for extra kinds of cluster. It only grows: a later file must not hide clusters that an earlier
// one named.
type sources []inventory.Source

func (*sources) Type() string { return "Kind.group=label,..." }

func (s *sources) String() string {
	var entries []string
	for _, source := range *s {
		entries = append(entries, source.Kind+"."+source.Group+"="+source.Label)
	}
	return strings.Join(entries, ",")
}

func (s *sources) Set(text string) error {
	return addEach(text, func(groupKind, label string) error {
		kind, group, _ := strings.Cut(groupKind, ".")
		return s.add(inventory.Source{Group: group, Kind: kind, Label: label})
	})
}

// add validates a source strictly, because a misspelt kind would look like one that has no clusters.
func (s *sources) add(source inventory.Source) error {
	if source.Label == "" {
		source.Label = fleet.LabelRelease
	}
	kind := source.Kind
	switch lowerKind := strings.ToLower(kind); {
	case kind == lowerKind || len(validation.IsDNS1035Label(lowerKind)) > 0:
		return fmt.Errorf("kind %q must be written as in a manifest, such as ManagedCluster", kind)
	case len(validation.IsDNS1123Subdomain(source.Group)) > 0:
		return fmt.Errorf("group %q of %s must be an API group without a version, such as example.com", source.Group, kind)
	case len(validation.IsQualifiedName(source.Label)) > 0:
		return fmt.Errorf("label %q of %s must be a label's key, such as example.com/release", source.Label, kind)
	case source.Resource != "" && len(validation.IsDNS1035Label(source.Resource)) > 0:
		return fmt.Errorf("resource %q of %s must be the kind's plural, such as managedclusters", source.Resource, kind)
	}
	if !slices.Contains(*s, source) {
		*s = append(*s, source)
	}
	return nil
}

// drivers is the flag for the drivers that may write. A later value replaces an earlier one.
type drivers []move.Driver

func (*drivers) Type() string { return "name,..." }

func (d *drivers) String() string { return d.join(",") }

func (d drivers) join(separator string) string {
	var names []string
	for _, driver := range d {
		names = append(names, string(driver))
	}
	return strings.Join(names, separator)
}

func allDrivers() string { return drivers(move.Drivers()).join(", ") }

func (d *drivers) Set(text string) error {
	*d = nil
	for entry := range strings.SplitSeq(text, ",") {
		switch driver := move.Driver(strings.TrimSpace(entry)); {
		case driver == "", slices.Contains(*d, driver):
		case slices.Contains(move.Drivers(), driver):
			*d = append(*d, driver)
		default:
			return fmt.Errorf("there is no driver %q; the drivers are %s", driver, allDrivers())
		}
	}
	return nil
}

type catalogs map[string]string

func (*catalogs) Type() string { return "name=URL,..." }

// String leaves out the URLs, which may hold passwords.
func (c *catalogs) String() string { return strings.Join(slices.Sorted(maps.Keys(*c)), ",") }

func (c *catalogs) Set(text string) error { return addEach(text, c.add) }

func (c *catalogs) add(name, address string) error {
	if name == "" || address == "" {
		return errors.New("each catalog needs a name and a URL, as in stable=https://charts.example.com")
	}
	if *c == nil {
		*c = catalogs{}
	}
	(*c)[name] = address
	return nil
}

// addEach calls add with the two sides of each entry of a list such as "a=1, b=2".
func addEach(list string, add func(key, value string) error) error {
	for entry := range strings.SplitSeq(list, ",") {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		key, value, _ := strings.Cut(entry, "=")
		if err := add(key, value); err != nil {
			return err
		}
	}
	return nil
}
