// Package version parses release names, and orders and matches versions.
package version

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
)

var releaseName = regexp.MustCompile(`^(?:(.+?)-)??v?(\d+\.\d+\.\d+.*)$`)

// Identity is what a release's name, or a cluster's label, says.
type Identity struct {
	// Provider is "aws" in aws-34.5.0, and "" in v20.1.0.
	Provider string
	// Version has no leading v. For a name without a version, it is the name.
	Version string
}

// Identify splits a release's name or a cluster's release label.
func Identify(name string) Identity {
	if parts := releaseName.FindStringSubmatch(name); parts != nil {
		return Identity{Provider: parts[1], Version: parts[2]}
	}
	return Identity{Version: strings.TrimPrefix(name, "v")}
}

// Compare orders versions as semver does. Text that is not a version comes first, in alphabetical order.
func Compare(a, b string) int {
	left, leftErr := semver.NewVersion(a)
	right, rightErr := semver.NewVersion(b)
	switch {
	case leftErr == nil && rightErr == nil:
		return left.Compare(right)
	case leftErr == nil:
		return 1
	case rightErr == nil:
		return -1
	}
	return cmp.Compare(a, b)
}

// IsHigher reports whether both are versions, and a is the higher one.
func IsHigher(a, b string) bool {
	left, leftErr := semver.NewVersion(a)
	right, rightErr := semver.NewVersion(b)
	return leftErr == nil && rightErr == nil && left.GreaterThan(right)
}

// NextMajor returns the first version of the next major, such as 5.0.0 for 4.15.1, or "" if the text is no version.
func NextMajor(text string) string {
	parsed, err := semver.NewVersion(text)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%d.0.0", parsed.Major()+1)
}
