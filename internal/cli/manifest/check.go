package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"

	"github.com/release-operator/release-operator/internal/cli/spelling"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// maxProblems is how many problems are reported for one Release.
const maxProblems = 100

// maxPathBytes shortens the path of a field in messages. It is copied for each value below that field.
const maxPathBytes = 300

// checker converts YAML nodes to the JSON values that the API server's validators take, and validates each.
// An invalid value becomes null, so it is not also reported as missing, and list indexes still match lines.
type checker struct {
	file     string
	problems []Problem
	buffer   []byte
}

func (c *checker) addProblem(node *yaml.Node, path, format string, args ...any) {
	if len(c.problems) < maxProblems {
		text := cmp.Or(path, "the document") + " " + fmt.Sprintf(format, args...)
		c.problems = append(c.problems, Problem{Position: Position{c.file, node.Line}, Message: text, schema: true})
	}
}

// decode validates a document, stores its valid fields in target, and returns its size as JSON.
func (c *checker) decode(node *yaml.Node, s *schema, target any) (int, error) {
	encoded, err := json.Marshal(c.value(node, s, ""))
	return len(encoded), cmp.Or(err, json.Unmarshal(encoded, target))
}

// value converts and validates a node. Releases repeat most of their entries, so it reuses the result for a node that
// equals an earlier valid one. The result may be shared, and must not be changed.
func (c *checker) value(node *yaml.Node, s *schema, path string) any {
	// Whole releases and their specs hardly ever repeat, and their keys would be large.
	if s == anything || path == "" || path == "spec" {
		return c.validate(node, s, path)
	}
	c.buffer = appendContents(c.buffer[:0], node)
	key, before := string(c.buffer), len(c.problems)
	if value, found := s.valid.Load(key); found {
		return value
	}
	value := c.validate(node, s, path)
	if len(c.problems) == before && before < maxProblems {
		s.valid.Store(key, value)
	}
	return value
}

func (c *checker) validate(node *yaml.Node, s *schema, path string) (value any) {
	node, before := resolve(node), len(c.problems)
	switch node.Kind {
	case yaml.MappingNode:
		value = c.object(node, s, path)
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			items[i] = c.value(item, cmp.Or(s.items, anything), path+"["+strconv.Itoa(i)+"]")
		}
		value = items
	default:
		value = scalarOf(node)
	}
	if number, _ := value.(float64); math.IsNaN(number) || math.IsInf(number, 0) {
		c.addProblem(node, path, "is %s, which JSON cannot hold", node.Value)
		return nil
	}
	if s != anything && !c.checkSchema(node, s, path, value) {
		return nil
	}
	if len(c.problems) == before {
		c.checkRules(node, s, path, value)
	}
	return value
}

// object converts a mapping and fills in its defaults. Like the API server, it treats null as unset.
func (c *checker) object(node *yaml.Node, s *schema, path string) map[string]any {
	object, firstLine := map[string]any{}, map[string]int{}
	for _, f := range fields(node) {
		key := fmt.Sprint(scalarOf(f.key))
		property, keyPath := s.property(key), message.Truncate(strings.TrimPrefix(path+"."+key, "."), maxPathBytes)
		switch {
		case firstLine[key] != 0:
			c.addProblem(f.key, keyPath, "is given twice; the first is on line %d", firstLine[key])
		case property == nil:
			known := slices.Sorted(maps.Keys(s.properties))
			c.addProblem(f.key, keyPath, "is an unknown key%s", spelling.Suggest(key, known))
			if meant := spelling.Nearest(key, known); object[meant] == nil {
				object[meant] = nil // A misspelt key is not also reported as missing.
			}
		case property == anything, !property.ignored() && !isNull(f.value):
			object[key] = c.value(f.value, property, keyPath)
		}
		firstLine[key] = cmp.Or(firstLine[key], f.key.Line)
	}
	defaulting.Default(object, s.defaults)
	return object
}
