package manifest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

var typeNames = map[string]string{
	"object": "a map", "array": "a list", "string": "text", "boolean": "true or false", "integer": "a whole number", "": "a whole number or text",
}

// oldBooleans are YAML 1.1's, which kubectl reads and this parser would take for text.
var oldBooleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}

// scalarOf gives what kubectl would send. A date without quotes stays text.
func scalarOf(node *yaml.Node) any {
	if boolean, found := oldBooleans[node.Value]; found && node.Style == 0 {
		return boolean
	}
	var value any
	if tag := node.ShortTag(); tag == "!!str" || tag == "!!timestamp" || node.Decode(&value) != nil {
		return node.Value
	}
	if number, fractional := value.(float64); fractional && number == math.Trunc(number) && math.Abs(number) < 1<<53 {
		return int(number)
	}
	return value
}

func keyOf(node *yaml.Node) string {
	return fmt.Sprint(scalarOf(node))
}

func (c *checker) scalar(node *yaml.Node, s *schema, path string) (any, bool) {
	value := scalarOf(node)
	text, isText := value.(string)
	number, isNumber := value.(int)
	_, isBoolean := value.(bool)
	fraction, _ := value.(float64)
	switch {
	case math.IsNaN(fraction) || math.IsInf(fraction, 0):
		c.complain(node, path, "is %s, which JSON cannot hold", node.Value)
	case s == anything, isBoolean && s.Type == "boolean":
		return value, true
	case isText && (s.Type == "string" || s.IntOrString):
		return text, c.text(node, s, path, text)
	case isNumber && (s.Type == "integer" || s.IntOrString):
		return number, c.number(node, s, path, int64(number))
	case value == nil:
		c.complain(node, path, "must be %s, and is empty", typeNames[s.Type])
	case s.Pattern != nil && !s.Pattern.MatchString(node.Value):
		c.text(node, s, path, node.Value) // Quotes would not help.
	case s.Type == "string" || s.IntOrString:
		c.complain(node, path, "must be text: write %q, with the quotes", node.Value)
	case isText:
		c.complain(node, path, "must be %s, not the text %.60q", typeNames[s.Type], text)
	default:
		c.complain(node, path, "must be %s, not %s", typeNames[s.Type], node.Value)
	}
	return nil, false
}

func (c *checker) text(node *yaml.Node, s *schema, path, text string) bool {
	switch length := utf8.RuneCountInString(text); {
	case length < s.MinLength:
		c.complain(node, path, "has %d characters, and needs at least %d", length, s.MinLength)
	case s.MaxLength > 0 && length > s.MaxLength:
		c.complain(node, path, "has %d characters; the limit is %d", length, s.MaxLength)
	case len(s.Enum) > 0 && !slices.Contains(s.Enum, text):
		c.complain(node, path, "is %.60q, and must be one of %s", text, strings.Join(s.Enum, ", "))
	case s.Pattern != nil && !s.Pattern.MatchString(text):
		c.complain(node, path, "is %.60q, and must %s", text, describePattern(path, s.Pattern.String()))
	case s.Format == "date-time" && !isTime(text):
		c.complain(node, path, "is %.60q, and must be a date with a time and a zone, like 2030-01-31T00:00:00Z", text)
	default:
		return true
	}
	return false
}

func isTime(text string) bool {
	_, err := time.Parse(time.RFC3339, text)
	return err == nil
}

func describePattern(path, pattern string) string {
	choices := strings.TrimSuffix(strings.TrimPrefix(pattern, "^("), ")$")
	switch {
	case strings.HasSuffix(path, ".version"):
		return "be a semantic version like 1.2.3, with no leading v"
	case !strings.ContainsAny(choices, `^$()[]\+*?.`):
		return "be one of " + strings.ReplaceAll(choices, "|", ", ")
	}
	return "match " + pattern
}

func (c *checker) number(node *yaml.Node, s *schema, path string, number int64) bool {
	switch {
	case s.Minimum != nil && number < *s.Minimum:
		c.complain(node, path, "is %d, and must be at least %d", number, *s.Minimum)
	case s.Maximum != nil && number > *s.Maximum:
		c.complain(node, path, "is %d, and must be at most %d", number, *s.Maximum)
	default:
		return true
	}
	return false
}
