package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/release-operator/release-operator/internal/cli/spelling"
)

// maxProblems is how many are reported of one Release.
const maxProblems = 100

// anything is the schema of what a free-form field holds.
var anything = &schema{AnyFields: true}

// checker turns nodes into JSON values, which is why it deals in `any`. It leaves out what has the wrong type.
type checker struct {
	file     string
	problems []Problem
}

func (c *checker) complain(node *yaml.Node, path, format string, args ...any) {
	if len(c.problems) >= maxProblems {
		return
	}
	message := cmp.Or(path, "the document") + " " + fmt.Sprintf(format, args...)
	c.problems = append(c.problems, Problem{Position: Position{c.file, node.Line}, Message: message, schema: true})
}

func (c *checker) value(node *yaml.Node, s *schema, path string) (any, bool) {
	node, before := resolve(node), len(c.problems)
	value, valid := c.shape(node, s, path)
	if len(c.problems) == before {
		c.checkRules(node, s, path)
	}
	return value, valid
}

func (c *checker) shape(node *yaml.Node, s *schema, path string) (any, bool) {
	switch {
	case node.Kind == yaml.MappingNode && (s.Type == "object" || s == anything):
		return c.object(node, s, path), true
	case node.Kind == yaml.SequenceNode && (s.Type == "array" || s == anything):
		return c.array(node, s, path), true
	case node.Kind == yaml.ScalarNode:
		return c.scalar(node, s, path)
	case node.Kind == yaml.MappingNode:
		c.complain(node, path, "must be %s, not a map", typeNames[s.Type])
	default:
		c.complain(node, path, "must be %s, not a list", typeNames[s.Type])
	}
	return nil, false
}

func (c *checker) object(node *yaml.Node, s *schema, path string) map[string]any {
	object, seen, given := map[string]any{}, map[string]int{}, map[string]bool{}
	for _, f := range fields(node) {
		key := keyOf(f.key)
		inner, innerPath := s.of(key), strings.TrimPrefix(path+"."+key, ".")
		switch {
		case seen[key] != 0:
			c.complain(f.key, innerPath, "is given twice; the first is on line %d", seen[key])
		case inner == nil:
			known := slices.Sorted(maps.Keys(s.Properties))
			c.complain(f.key, innerPath, "is an unknown key%s", spelling.Suggest(key, known))
			given[spelling.Nearest(key, known)] = true // One slip is one problem.
		case inner.ignored || isNull(f.value) && inner != anything:
		default:
			if value, valid := c.value(f.value, inner, innerPath); valid {
				object[key] = value
			}
			given[key] = true
		}
		seen[key] = cmp.Or(seen[key], f.key.Line)
	}
	for key, inner := range s.Properties {
		if _, set := object[key]; !set && !inner.Default.IsZero() {
			object[key], _ = c.value(&inner.Default, inner, path)
			given[key] = true
		}
	}
	for _, key := range s.Required {
		if !given[key] {
			c.complain(node, strings.TrimPrefix(path+"."+key, "."), "is required%s", emptyListHint(s.Properties[key]))
		}
	}
	if s.MaxProperties > 0 && len(object) > s.MaxProperties {
		c.complain(node, path, "has %d keys; the limit is %d", len(object), s.MaxProperties)
	}
	return object
}

func emptyListHint(s *schema) string {
	if s.Type == "array" && s.MinItems == 0 {
		return "; write [] for none"
	}
	return ""
}

func (c *checker) array(node *yaml.Node, s *schema, path string) []any {
	items, seen := []any{}, map[string]int{}
	switch count := len(node.Content); {
	case count < s.MinItems:
		c.complain(node, path, "has %d entries, and needs at least %d", count, s.MinItems)
	case s.MaxItems > 0 && count > s.MaxItems:
		c.complain(node, path, "has %d entries; the limit is %d", count, s.MaxItems)
		return items
	}
	for i, item := range node.Content {
		itemPath := fmt.Sprintf("%s[%d]", path, i)
		value, _ := c.value(item, cmp.Or(s.Items, anything), itemPath)
		items = append(items, value) // A faulty entry keeps its place, so that indexes still lead to lines.
		if len(s.ListMapKeys) == 0 {
			continue
		}
		var identity []string
		for _, key := range s.ListMapKeys {
			identity = append(identity, fmt.Sprintf("%s %q", key, textOf(item, key)))
		}
		if key := strings.Join(identity, " and "); seen[key] != 0 {
			c.complain(item, itemPath, "repeats the %s of line %d", key, seen[key])
		} else {
			seen[key] = item.Line
		}
	}
	return items
}

// of gives the schema of a key's value, or nil if the key is unknown.
func (s *schema) of(key string) *schema {
	if inner := cmp.Or(s.Properties[key], s.AdditionalProperties); inner != nil || !s.AnyFields {
		return inner
	}
	return anything
}
