package version

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
)

var versionWithSuffix = regexp.MustCompile(`\d+\.\d+\.\d+-[0-9A-Za-z.-]+`)

// Range is a set of versions, such as ">= 1.2 < 1.4". The zero Range holds all.
type Range struct{ text string }

// ParseRange reads a range as Helm writes them. "" is the zero Range.
func ParseRange(text string) (Range, error) {
	if _, err := semver.NewConstraint(text); err != nil && text != "" {
		return Range{}, fmt.Errorf("%q is not a range of versions like \"< 1.4\" or \">= 1.2.0 < 2\"", text)
	}
	return Range{text}, nil
}

// Holds counts 1.4.0-gs2 as 1.4.0; semver would leave it out of every range, and
// the clusters that run it would go unseen. A bound with a suffix of its own
// stands where CompareSoftware puts it.
func (r Range) Holds(version string) bool {
	if r.text == "" {
		return true
	}
	parsed, err := semver.NewVersion(version)
	if err != nil {
		return false
	}
	number, suffix := fmt.Sprintf("%d.%d.%d", parsed.Major(), parsed.Minor(), parsed.Patch()), parsed.Prerelease()
	// Semver does the checking, on stand-ins that it orders as we do the originals.
	standIn := number
	if stage, _, _ := readSuffix(suffix); stage == stagePreview {
		standIn += "-1"
	}
	text := versionWithSuffix.ReplaceAllStringFunc(r.text, func(bound string) string {
		boundNumber, boundSuffix, _ := strings.Cut(bound, "-")
		if boundNumber != number {
			return bound
		}
		standIn = number + "-1"
		return fmt.Sprintf("%s-%d", number, 1+cmp.Or(compareSuffixes(boundSuffix, suffix), cmp.Compare(boundSuffix, suffix)))
	})
	constraints, err := semver.NewConstraint(text)
	if err != nil {
		return false
	}
	constraints.IncludePrerelease = true
	return constraints.Check(semver.MustParse(standIn))
}
