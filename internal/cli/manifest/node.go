package manifest

import (
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

type field struct{ key, value *yaml.Node }

func resolve(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

// fields gives a mapping's own fields, repeats included, and then those that only its merge keys bring.
func fields(mapping *yaml.Node) []field {
	if mapping = resolve(mapping); mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}
	var own, merged []field
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, value := resolve(pair[0]), resolve(pair[1])
		switch {
		case key.Tag != "!!merge":
			own = append(own, field{key, value})
		case value.Kind == yaml.SequenceNode:
			for _, source := range value.Content {
				merged = append(merged, fields(source)...)
			}
		default:
			merged = append(merged, fields(value)...)
		}
	}
	if len(merged) == 0 {
		return own
	}
	taken := map[string]bool{}
	for _, f := range own {
		taken[f.key.Value] = true
	}
	for _, f := range merged {
		if !taken[f.key.Value] {
			own, taken[f.key.Value] = append(own, f), true
		}
	}
	return own
}

// child gives the value of a key, or nil.
func child(mapping *yaml.Node, key string) *yaml.Node {
	for _, f := range fields(mapping) {
		if f.key.Value == key {
			return f.value
		}
	}
	return nil
}

func textOf(mapping *yaml.Node, key string) string {
	if value := child(mapping, key); value != nil {
		return value.Value
	}
	return ""
}

func lineOf(node *yaml.Node, path []string) int {
	line := 0
	for _, step := range path {
		if index, err := strconv.Atoi(step); err == nil && node != nil && node.Kind == yaml.SequenceNode && index < len(node.Content) {
			node, line = resolve(node.Content[index]), node.Content[index].Line
			continue
		}
		all := fields(node)
		at := slices.IndexFunc(all, func(f field) bool { return f.key.Value == step })
		if at < 0 {
			break
		}
		node, line = all[at].value, all[at].key.Line
	}
	return line
}
