package manifest

import (
	"encoding/json"
	"strconv"
)

// Requests is a requests.yaml: which versions some range of releases must carry.
type Requests struct {
	File  string
	Rules []RequestRule `json:"releases"`
}

// RequestRule holds the requests for one range of releases.
type RequestRule struct {
	// Releases is a range of release versions.
	Releases string    `json:"name"`
	Requests []Request `json:"requests"`
	Line     int       `json:"-"`
}

// Request asks for an app or component in a range of versions.
type Request struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Except  []Exception `json:"except"`
	Line    int         `json:"-"`
}

// Exception frees some releases from a request.
type Exception struct {
	// Releases is a release's version, or a range.
	Releases string `json:"releaseVersion"`
}

func requestsSchema() *schema {
	text := &schema{Type: "string"}
	listOf := func(properties map[string]*schema, required ...string) *schema {
		return &schema{Type: "array", Items: &schema{Type: "object", Properties: properties, Required: required}}
	}
	except := listOf(map[string]*schema{"releaseVersion": text, "reason": text}, "releaseVersion")
	requests := listOf(map[string]*schema{"name": text, "version": text, "issue": {ignored: true}, "except": except}, "name", "version")
	rules := listOf(map[string]*schema{"name": text, "requests": requests}, "name")
	return &schema{Type: "object", Properties: map[string]*schema{"releases": rules}, Required: []string{"releases"}}
}

// ReadRequests reads a requests.yaml. Half a set of rules is of no use, so any problem is an error.
func ReadRequests(path string) (Requests, error) {
	root, problem := readOneDocument(path)
	if problem != nil {
		return Requests{}, *problem
	}
	checker := checker{file: path}
	value, _ := checker.value(root, requestsSchema(), "")
	if err := (Files{Problems: checker.problems}).Err(); err != nil {
		return Requests{}, err
	}
	requests := Requests{File: path}
	encoded, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(encoded, &requests)
	}
	if err != nil {
		return Requests{}, problemAt(Position{File: path}, "%v", err)
	}
	for i := range requests.Rules {
		rule := &requests.Rules[i]
		rule.Line = lineOf(root, []string{"releases", strconv.Itoa(i)})
		for j := range rule.Requests {
			rule.Requests[j].Line = lineOf(root, []string{"releases", strconv.Itoa(i), "requests", strconv.Itoa(j)})
		}
	}
	return requests, nil
}
