package yamlsize

import (
	"bytes"
	"math"

	"go.yaml.in/yaml/v3"
)

// ceiling keeps sums from overflowing, as nested aliases grow exponentially.
const ceiling = math.MaxInt64 / 4

// AliasedBytes returns how much text the aliases add when they are expanded. It parses the text, so check Entries
// first. It stops at a syntax error, which the decoder that follows will report.
func AliasedBytes(text []byte) (added int64) {
	if !bytes.Contains(text, []byte("&")) || !bytes.Contains(text, []byte("*")) {
		return 0
	}
	anchored := map[*yaml.Node]int64{}
	var measure func(node *yaml.Node) int64
	measure = func(node *yaml.Node) int64 {
		if node.Kind == yaml.AliasNode {
			added = min(added+anchored[node.Alias], ceiling)
			return anchored[node.Alias]
		}
		size := int64(len(node.Value) + len(","))
		for _, inner := range node.Content {
			size = min(size+measure(inner), ceiling)
		}
		if node.Anchor != "" {
			anchored[node] = size
		}
		return size
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			return added
		}
		measure(&document)
	}
}
