package manifest

import "go.yaml.in/yaml/v3"

const (
	maxDepth = 100
	// maxSeparators bounds the values of a file before it is parsed: each takes a hundred times its text.
	maxSeparators = 1_500_000
	// maxAliasBytes is how much the aliases of one file may add to it.
	maxAliasBytes = 8 << 20
	// nodeBytes is what a value counts for besides its text.
	nodeBytes = 16
)

func tooDeep(at Position) *Problem {
	return new(problemAt(at, "is nested deeper than the limit of %d levels", maxDepth))
}

// checkLimits follows aliases as a reader would, and stops as soon as they have
// added too much. An alias that contains itself ends at the limit of depth.
func checkLimits(name string, documents []*yaml.Node) *Problem {
	added := 0
	var check func(node *yaml.Node, depth, aliasLine int) *Problem
	check = func(node *yaml.Node, depth, aliasLine int) *Problem {
		if node.Kind == yaml.AliasNode {
			node, aliasLine = node.Alias, max(aliasLine, node.Line)
		}
		if aliasLine > 0 {
			added += nodeBytes + len(node.Value)
		}
		switch {
		case depth > maxDepth:
			return tooDeep(Position{name, max(aliasLine, node.Line)})
		case added > maxAliasBytes:
			return new(problemAt(Position{name, aliasLine}, "its YAML aliases expand past the limit of %d MiB", maxAliasBytes>>20))
		}
		for _, inner := range node.Content {
			if problem := check(inner, depth+1, aliasLine); problem != nil {
				return problem
			}
		}
		return nil
	}
	for _, document := range documents {
		if problem := check(document, 0, 0); problem != nil {
			return problem
		}
	}
	return nil
}
