package report

import (
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/diff"
)

// Difference lists the changes from one release to another.
type Difference struct {
	From    string   `json:"from"`
	To      string   `json:"to"`
	Changes []Change `json:"changes"`
}

// Change is one difference. From and To are versions, or else whatever Kind names; "" is none.
type Change struct {
	Section string          `json:"section"`
	Name    string          `json:"name"`
	From    string          `json:"from"`
	To      string          `json:"to"`
	Kind    diff.ChangeKind `json:"kind"`
	// Keys are the paths of the values that differ, if Kind is values. From and To are digests then.
	Keys []string `json:"keys,omitempty"`
}

// Diff returns the answer of the `diff` command.
func Diff(from, to *v1alpha1.Release) Difference {
	changes := Each(diff.Releases(from, to), func(c diff.Change) Change { return Change(c) })
	return Difference{From: from.Name, To: to.Name, Changes: changes}
}

// Downgrades reports whether any change is a downgrade.
func (d Difference) Downgrades() bool {
	return slices.ContainsFunc(d.Changes, func(change Change) bool { return change.Kind == diff.Downgraded })
}
