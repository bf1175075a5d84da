package manifest

import (
	"bytes"
	"errors"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var yamlErrorLine = regexp.MustCompile(`^line (\d+): `)

// parse gives the documents of a YAML or JSON stream, none of them past a limit.
func parse(name string, text []byte) ([]*yaml.Node, *Problem) {
	if bytes.Count(text, []byte("\n"))+bytes.Count(text, []byte(",")) > maxSeparators {
		return nil, new(problemAt(Position{File: name}, "has more than the limit of %d lines and commas", maxSeparators))
	}
	var documents []*yaml.Node
	var problem *Problem
	if start := bytes.TrimSpace(text); bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("[")) {
		if documents, problem = parseJSON(name, text); problem != nil {
			// YAML in flow style starts alike.
			if asYAML, failure := parseYAML(name, text); failure == nil && !strings.HasSuffix(strings.ToLower(name), ".json") {
				documents, problem = asYAML, nil
			}
		}
	} else {
		documents, problem = parseYAML(name, text)
	}
	if problem != nil {
		return nil, problem
	}
	return documents, checkLimits(name, documents)
}

func parseYAML(name string, text []byte) ([]*yaml.Node, *Problem) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, yamlProblem(name, text, err)
		}
		documents = append(documents, document.Content...)
	}
}

// yamlProblem takes the line out of the parser's message, which is all that its errors offer.
func yamlProblem(name string, text []byte, err error) *Problem {
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 0
	if match := yamlErrorLine.FindStringSubmatch(message); match != nil {
		line, _ = strconv.Atoi(match[1]) // The pattern admits only digits.
		message = message[len(match[0]):]
	}
	if strings.Contains(message, "exceeded max depth") {
		return tooDeep(Position{name, line})
	}
	for _, trap := range traps {
		if at := trap.pattern.FindIndex(text); at != nil {
			return new(problemAt(Position{name, lineAt(text, at[0])}, "not valid YAML: %s (%s)", trap.cause, message))
		}
	}
	return new(problemAt(Position{name, line}, "not valid YAML: %s", message))
}

// traps are common causes of a syntax error, which the parser's own words do not give away.
var traps = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile(`(?m)^(<{7}|>{7}) `), "a merge conflict is unresolved"},
	{regexp.MustCompile(`(?m)^ *\t+ *[^\s#]`), "the line is indented with a tab"},
	{regexp.MustCompile(`(?m)^[ -]*(\w+:)?\x{a0}`), "the line has a no-break space where YAML needs a plain one"},
	{regexp.MustCompile("(?m)^```"), "the line is a Markdown fence"},
	{regexp.MustCompile(`(?m)^ *//`), "neither YAML nor JSON has // comments"},
	{regexp.MustCompile(`(?m)^ *\{\{`), "the file is a template, and must be rendered first"},
}

func readOneDocument(path string) (*yaml.Node, *Problem) {
	file, err := os.Open(path)
	if err != nil {
		return nil, new(unreadable(path, err))
	}
	defer file.Close()
	text, problem := readText(path, file)
	if problem != nil {
		return nil, problem
	}
	documents, problem := parse(path, text)
	if problem != nil {
		return nil, problem
	}
	root := &yaml.Node{Kind: yaml.MappingNode, Line: 1}
	for _, document := range documents {
		switch {
		case isNull(document):
		case len(root.Content) > 0:
			return nil, new(problemAt(Position{path, document.Line}, "the file must hold one document only"))
		default:
			root = document
		}
	}
	return root, nil
}
