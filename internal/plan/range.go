package plan

import (
	"fmt"
	"regexp"

	"github.com/Masterminds/semver/v3"
)

var boundWithSuffix = regexp.MustCompile(`\d+\.\d+\.\d+-[0-9A-Za-z]`)

// Range is a set of versions, such as ">= 1.2 < 1.4". The zero Range holds all.
type Range struct {
	constraints *semver.Constraints
	// bySuffix is true if a bound has a suffix of its own.
	bySuffix bool
}

// ParseRange reads a range as Helm writes them. "" is the zero Range.
func ParseRange(text string) (Range, error) {
	if text == "" {
		return Range{}, nil
	}
	constraints, err := semver.NewConstraint(text)
	if err != nil {
		return Range{}, fmt.Errorf("%q is not a range of versions like \"< 1.4\" or \">= 1.2.0 < 2\"", text)
	}
	constraints.IncludePrerelease = true
	return Range{constraints: constraints, bySuffix: boundWithSuffix.MatchString(text)}, nil
}

// Holds counts 1.4.0-gs2 as 1.4.0, unless a bound has a suffix too. Semver would
// leave it out of every range, and the clusters that run it would go unseen.
func (r Range) Holds(version string) bool {
	if r.constraints == nil {
		return true
	}
	parsed, err := semver.NewVersion(version)
	if err != nil {
		return false
	}
	if stage, _, _ := readSuffix(parsed.Prerelease()); !r.bySuffix && stage != stagePreview {
		parsed = semver.New(parsed.Major(), parsed.Minor(), parsed.Patch(), "", "")
	}
	return r.constraints.Check(parsed)
}
