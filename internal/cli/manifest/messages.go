package manifest

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"
	openapi "k8s.io/kube-openapi/pkg/validation/errors"
)

var typeNames = map[string]string{
	"object": "a map", "array": "a list", "string": "text", "boolean": "true or false", "integer": "a whole number",
	"": "a whole number or text",
}

// checkSchema reports the schema validator's errors, and returns false if the value must be dropped.
// An object is kept, so that lint can still check its other fields.
func (c *checker) checkSchema(node *yaml.Node, s *schema, path string, value any) bool {
	errs := s.validator.Validate(value).Errors
	if len(errs) == 0 && !s.decodable(node, value) {
		c.addProblem(node, path, "%s", s.describeType(node, path, value))
		return false
	}
	if len(errs) > 0 && (node.Kind != yaml.MappingNode || s.Type != "object") {
		c.addProblem(node, path, "%s", s.describe(errors.Join(errs...), node, path, value))
		return false
	}
	for _, err := range errs {
		if missing, ok := errors.AsType[*openapi.Validation](err); ok && missing.Code() == openapi.RequiredFailCode {
			key, hint := strings.TrimPrefix(missing.Name, "."), ""
			if property := s.property(key); property.Type == "array" && property.ValueValidation.MinItems == nil {
				hint = "; write [] for none"
			}
			c.addProblem(node, strings.TrimPrefix(path+"."+key, "."), "is required%s", hint)
		} else {
			c.addProblem(node, path, "%s", s.describe(err, node, path, value))
		}
	}
	return true
}

// decodable reports whether a value fits its Go type. The validator lets some dates and numbers pass that do not.
func (s *schema) decodable(node *yaml.Node, value any) bool {
	if s.ValueValidation.Format == "date-time" {
		_, err := time.Parse(time.RFC3339, node.Value)
		return err == nil
	}
	_, overflows := value.(uint64)
	return !overflows
}

// checkRules reports broken CEL and list-type rules. For a list, it points at the first entry that breaks the rule.
func (c *checker) checkRules(node *yaml.Node, s *schema, path string, value any) {
	for _, err := range s.brokenRules(value) {
		items, _ := value.([]any)
		if len(items) == 0 {
			c.addProblem(node, path+":", "%s", err.Detail)
			continue
		}
		same := func(other *field.Error) bool { return other.Field == err.Field && other.Detail == err.Detail }
		at := sort.Search(len(items)-1, func(i int) bool { return slices.ContainsFunc(s.brokenRules(items[:i+1]), same) })
		if err.Type != field.ErrorTypeDuplicate {
			c.addProblem(node.Content[at], path+":", "%s", err.Detail)
			continue
		}
		keys := s.describeKeys(node.Content[at])
		first := slices.IndexFunc(node.Content, func(item *yaml.Node) bool { return s.describeKeys(item) == keys })
		itemPath := fmt.Sprintf("%s[%d]", path, at)
		c.addProblem(node.Content[at], itemPath, "repeats the %s of line %d", keys, node.Content[first].Line)
	}
}

func (s *schema) describeKeys(item *yaml.Node) string {
	var keys []string
	for _, key := range s.XListMapKeys {
		keys = append(keys, fmt.Sprintf("%s %q", key, textOf(item, key)))
	}
	return strings.Join(keys, " and ")
}

// describe rewords a validator's error for someone who edits YAML. Errors that it does not know keep their text.
func (s *schema) describe(err error, node *yaml.Node, path string, value any) string {
	limits, length := s.ValueValidation, utf8.RuneCountInString(node.Value)
	failure, ok := errors.AsType[*openapi.Validation](err)
	if !ok {
		return "is invalid: " + err.Error()
	}
	switch failure.Code() {
	case openapi.InvalidTypeCode:
		return s.describeType(node, path, value)
	case openapi.PatternFailCode:
		return fmt.Sprintf("is %.60q, and must %s", node.Value, describePattern(path, limits.Pattern))
	case openapi.EnumFailCode:
		choices := strings.ReplaceAll(strings.Trim(fmt.Sprint(failure.Values), "[]"), " ", ", ")
		return fmt.Sprintf("is %.60q, and must be one of %s", node.Value, choices)
	case openapi.TooShortFailCode:
		return fmt.Sprintf("has %d characters, and needs at least %d", length, *limits.MinLength)
	case openapi.TooLongFailCode:
		return fmt.Sprintf("has %d characters; the limit is %d", length, *limits.MaxLength)
	case openapi.MinItemsFailCode:
		return fmt.Sprintf("has %d entries, and needs at least %d", len(node.Content), *limits.MinItems)
	case openapi.MaxItemsFailCode:
		return fmt.Sprintf("has %d entries; the limit is %d", len(node.Content), *limits.MaxItems)
	case openapi.TooManyPropertiesCode:
		return fmt.Sprintf("has %d keys; the limit is %d", failure.Value, *limits.MaxProperties)
	case openapi.MinFailCode:
		return fmt.Sprintf("is %v, and must be at least %.0f", value, *limits.Minimum)
	case openapi.MaxFailCode:
		return fmt.Sprintf("is %v, and must be at most %.0f", value, *limits.Maximum)
	}
	return "is invalid: " + failure.Error()
}

func (s *schema) describeType(node *yaml.Node, path string, value any) string {
	want := "must be " + typeNames[s.Type]
	switch _, isText := value.(string); {
	case node.Kind == yaml.MappingNode:
		return want + ", not a map"
	case node.Kind == yaml.SequenceNode:
		return want + ", not a list"
	case value == nil:
		return want + ", and is empty"
	case isText && s.ValueValidation.Format == "date-time":
		return fmt.Sprintf("is %.60q, and must be a date with a time and a zone, like 2030-01-31T00:00:00Z", value)
	case isText:
		return fmt.Sprintf("%s, not the text %.60q", want, value)
	case s.Type != "string" && !s.XIntOrString:
		return want + ", not " + node.Value
	}
	if errs := s.validator.Validate(node.Value).Errors; len(errs) > 0 {
		return s.describe(errs[0], node, path, node.Value) // Quotes would not help.
	}
	return fmt.Sprintf("must be text: write %q, with the quotes", node.Value)
}

func describePattern(path, pattern string) string {
	choices := strings.TrimSuffix(strings.TrimPrefix(pattern, "^("), ")$")
	switch {
	case strings.HasSuffix(path, ".version"):
		return "be a semantic version like 1.2.3, with no leading v"
	case strings.HasPrefix(path, "spec.freezes"):
		return "be a time like 2030-12-20T00:00:00Z"
	case !strings.ContainsAny(choices, `^$()[]\+*?.`):
		return "be one of " + strings.ReplaceAll(choices, "|", ", ")
	}
	return "match " + pattern
}
