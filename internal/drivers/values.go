package drivers

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// releasePath is the value from which Giant Swarm's cluster chart takes the release.
const releasePath = "global.release.version"

var errNoRelease = errors.New("its values have no " + releasePath)

// releaseIn returns the release that the YAML text sets.
func releaseIn(values string) (string, error) {
	release, _, err := findRelease(values)
	return release, err
}

// findRelease also reports whether the value is shared with another place through an anchor.
func findRelease(values string) (release string, shared bool, _ error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(values), &document); err != nil {
		return "", false, fmt.Errorf("its values are not YAML: %w", err)
	}
	if len(document.Content) == 0 {
		return "", false, errNoRelease
	}
	node := document.Content[0]
	for key := range strings.SplitSeq(releasePath, ".") {
		if node.Kind != yaml.MappingNode {
			return "", false, errNoRelease
		}
		var entries map[string]yaml.Node
		if err := node.Decode(&entries); err != nil {
			return "", false, fmt.Errorf("its values are not YAML: %w", err)
		}
		child := entries[key]
		merged := !slices.ContainsFunc(node.Content, func(own *yaml.Node) bool {
			return own.Line == child.Line && own.Column == child.Column
		})
		node = &child
		if child.Alias != nil {
			node = child.Alias
		}
		shared = shared || merged || node.Anchor != ""
	}
	release = strings.TrimSpace(node.Value)
	if release == "" || node.ShortTag() == "!!null" {
		return "", false, errNoRelease
	}
	return release, shared, nil
}

// withRelease returns the YAML text with another release, and every other byte as it was.
//
// Encoding the parsed text again would change its layout, and the parser's columns do not count bytes. So each place
// that spells the old release gets a number, and the parser tells which of them is the value.
func withRelease(values, release string) (string, error) {
	old, shared, err := findRelease(values)
	if err != nil {
		return "", err
	}
	if shared {
		return "", errors.New(releasePath + " shares its value through a YAML anchor, so it cannot be changed alone")
	}
	parts := strings.Split(values, old)
	var numbered strings.Builder
	numbered.WriteString(parts[0])
	for i, part := range parts[1:] {
		numbered.WriteString(old + "-" + strconv.Itoa(i+1) + part)
	}
	found, _ := releaseIn(numbered.String())
	number, marked := strings.CutPrefix(found, old+"-")
	place, err := strconv.Atoi(number)
	if !marked || err != nil || place < 1 || place >= len(parts) {
		return "", errors.New(releasePath + " is not written as plain or quoted text on one line")
	}
	return strings.Join(parts[:place], old) + release + strings.Join(parts[place:], old), nil
}
