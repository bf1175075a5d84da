// Package spelling guesses what a mistyped word was meant to be.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that is closest to a mistyped word, the first among equals, or "" if none is close.
func Nearest(word string, candidates []string) string {
	best, bestDistance := "", min(2, len(word)/2)+1
	for _, candidate := range candidates {
		if max(len(word)-len(candidate), len(candidate)-len(word)) >= bestDistance {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
		if distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// Suggest returns "; did you mean X?" for an error about an unknown word, or "" if nothing is close.
func Suggest(word string, candidates []string) string {
	if nearest := Nearest(word, candidates); nearest != "" {
		return "; did you mean " + nearest + "?"
	}
	return ""
}
