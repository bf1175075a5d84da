package manifest

import (
	"cmp"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var wholeDuration = regexp.MustCompile(`^([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$`)

// celRules stand in for the CRD's CEL rules, by their messages, which spares the
// operator's binary a CEL interpreter. Each gives the node that breaks it, or nil.
// Tests hold them complete, and true to the API server.
var celRules = map[string]func(*yaml.Node) *yaml.Node{
	"a component is listed twice with the same name and version": func(list *yaml.Node) *yaml.Node {
		return firstRepeat(list, func(item *yaml.Node) string { return textOf(item, "name") + " " + textOf(item, "version") })
	},
	"a port is listed twice": func(list *yaml.Node) *yaml.Node {
		return firstRepeat(list, func(item *yaml.Node) string { return textOf(item, "port") + cmp.Or(textOf(item, "protocol"), "TCP") })
	},
	"set value or valueFrom, not both": func(node *yaml.Node) *yaml.Node {
		return unless(!has(node, "value") || !has(node, "valueFrom"), node)
	},
	"set either secretKeyRef or configMapKeyRef": func(node *yaml.Node) *yaml.Node {
		return unless(has(node, "secretKeyRef") != has(node, "configMapKeyRef"), node)
	},
	"must be a duration of at least a second, such as 90s or 1h30m": func(node *yaml.Node) *yaml.Node {
		return unless(wholeDuration.MatchString(node.Value) && strings.ContainsAny(node.Value, "123456789"), node)
	},
}

// checkRules is for a value that is otherwise sound, as on the API server.
func (c *checker) checkRules(node *yaml.Node, s *schema, path string) {
	for _, rule := range s.Rules {
		if breaks := celRules[rule.Message]; breaks != nil && breaks(node) != nil {
			c.complain(breaks(node), path+":", "%s", rule.Message)
		}
	}
}

func firstRepeat(list *yaml.Node, identify func(*yaml.Node) string) *yaml.Node {
	seen := map[string]bool{}
	for _, item := range list.Content {
		if seen[identify(item)] {
			return item
		}
		seen[identify(item)] = true
	}
	return nil
}

func has(mapping *yaml.Node, key string) bool {
	value := child(mapping, key)
	return value != nil && !isNull(value)
}

func unless(sound bool, node *yaml.Node) *yaml.Node {
	if sound {
		return nil
	}
	return node
}
