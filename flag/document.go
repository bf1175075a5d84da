package flag

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/giantswarm/microerror"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/release-operator/release-operator/internal/cli/spelling"
	"github.com/release-operator/release-operator/internal/inventory"
)

// document sets the flags from the keys of one config file. It descends only
// into sections that it knows, so deep nesting costs nothing.
type document struct {
	*values
	path  string
	known []string
	seen  map[string]bool
}

func (v *values) readDocument(path string, root *yaml.Node) error {
	return (&document{values: v, path: path, known: v.fileKeys(), seen: map[string]bool{}}).readSection("", root)
}

func (d *document) readSection(prefix string, node *yaml.Node) error {
	entries, err := entriesOf(node)
	if err != nil {
		return at(node, strings.TrimSuffix(prefix, "."), err)
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if err := d.readEntry(prefix+strings.ToLower(strings.TrimSpace(name)), entries[name]); err != nil {
			return err
		}
	}
	return nil
}

func (d *document) readEntry(key string, node *yaml.Node) error {
	switch {
	case !slices.Contains(d.known, key):
		fatal, advice := checkUnknownKey(key, d.known)
		if fatal {
			return at(node, key, errors.New("unknown key"+advice))
		}
		d.warn("config file %s: ignoring the unknown key %s%s", d.path, key, advice)
		return nil
	case d.flags.Lookup(key) == nil:
		return d.readSection(key+".", node)
	case isNull(node):
		return nil
	case d.seen[key]:
		return at(node, key, errors.New("it is set twice"))
	}
	d.seen[key] = true
	return at(node, key, d.readValue(d.flags.Lookup(key), node))
}

func (d *document) readValue(flag *pflag.Flag, node *yaml.Node) error {
	switch {
	case node.Kind == yaml.ScalarNode:
		return d.override(flag, node.Value, d.path)
	case flag.Name == keySources && node.Kind == yaml.SequenceNode:
		return d.readSources(node.Content)
	case flag.Name == keySources:
		return errors.New("want a list of group, kind and label")
	case flag.Name == keyCatalogs:
		return d.readCatalogs(node)
	case flag.Name == keyDrivers:
		var names []string
		if node.Decode(&names) != nil {
			return errors.New("want a list of drivers, out of " + allDrivers())
		}
		return d.override(flag, strings.Join(names, ","), d.path)
	}
	return errors.New("want a single value")
}

func (d *document) readSources(items []*yaml.Node) error {
	for _, item := range items {
		entries, err := entriesOf(item)
		if err != nil {
			return err
		}
		var source inventory.Source
		fields := map[string]*string{
			"group": &source.Group, "kind": &source.Kind, "label": &source.Label, "resource": &source.Resource,
		}
		for name, value := range entries {
			field := fields[strings.ToLower(name)]
			if field == nil || value.Kind != yaml.ScalarNode || isNull(value) {
				return fmt.Errorf("cannot read %q: a source has one group, kind, label and resource", name)
			}
			*field = strings.TrimSpace(value.Value)
		}
		if err := (*sources)(&d.Inventory.Sources).add(source); err != nil {
			return err
		}
	}
	return nil
}

func (d *document) readCatalogs(node *yaml.Node) error {
	entries, err := entriesOf(node)
	for name, address := range entries {
		err = errors.Join(err, (*catalogs)(&d.Delivery.Helm.Catalogs).add(name, strings.TrimSpace(address.Value)))
	}
	return err
}

// entriesOf returns the entries of a mapping, with aliases and merge keys resolved. A null has none.
func entriesOf(node *yaml.Node) (map[string]*yaml.Node, error) {
	if isNull(node) {
		return nil, nil
	}
	if node.ShortTag() != "!!map" {
		return nil, errors.New("want keys and values")
	}
	var decoded map[string]yaml.Node
	if err := node.Decode(&decoded); err != nil {
		return nil, microerror.Mask(err)
	}
	entries := map[string]*yaml.Node{}
	for name, value := range decoded {
		entries[name] = &value
		if value.Alias != nil {
			entries[name] = value.Alias
		}
	}
	return entries, nil
}

// at adds the key and line to an error. Nodes from TOML have no line.
func at(node *yaml.Node, key string, err error) error {
	if err != nil && key != "" {
		err = fmt.Errorf("%s: %w", key, err)
	}
	if err != nil && node.Line > 0 {
		err = fmt.Errorf("line %d: %w", node.Line, err)
	}
	return err
}

// fileKeys returns the keys that a config file may set, and their parent sections.
func (v *values) fileKeys() []string {
	var keys []string
	v.flags.VisitAll(func(flag *pflag.Flag) {
		if strings.HasPrefix(flag.Name, "server.") || strings.HasPrefix(flag.Name, "service.") {
			for key := flag.Name; key != ""; key, _ = splitKey(key) {
				keys = append(keys, key)
			}
		}
	})
	slices.Sort(keys)
	return slices.Compact(keys)
}

// checkUnknownKey reports whether an unknown key is fatal, and suggests a fix. Existing config files have keys that v4
// ignored, so those only warn. A key that looks like a misspelling of one added since v4 is fatal.
func checkUnknownKey(key string, known []string) (fatal bool, advice string) {
	if key == "apiversion" {
		return true, "; give the config file itself, not the ConfigMap around it"
	}
	section, _ := splitKey(key)
	inOwnSection := strings.HasPrefix(section, "service.") && !isV4Key(section)
	meant := likelyMeant(key, known)
	if meant == "" {
		return inOwnSection, ""
	}
	return inOwnSection || !isV4Key(meant), "; did you mean " + meant + "?"
}

// likelyMeant returns a known key with a similar spelling, or else one with the same name in another section.
func likelyMeant(key string, known []string) string {
	if nearest := spelling.Nearest(key, known); nearest != "" {
		return nearest
	}
	_, name := splitKey(key)
	for _, candidate := range known {
		if strings.HasSuffix("."+candidate, "."+name) {
			return candidate
		}
	}
	return ""
}

func splitKey(key string) (section, name string) {
	dot := strings.LastIndexByte(key, '.')
	return key[:max(dot, 0)], key[dot+1:]
}
