package yamlsize

import "fmt"

// maxComponentEntries bounds a component's values. They are merged in the operator itself, where no limit on rendering applies.
const maxComponentEntries = 100_000

const maxValuesAliased = 1 << 20

// FitsAsValues reports whether the text has at most that many entries, and aliases that add little.
func FitsAsValues(text []byte, maxEntries int) bool {
	return Entries(text) <= maxEntries && AliasedBytes(text) <= maxValuesAliased
}

// CheckValues returns an error if parsing a component's values, in one key of an object's data, could fill the operator's memory.
func CheckValues(text []byte, key, object string) error {
	if FitsAsValues(text, maxComponentEntries) {
		return nil
	}
	return fmt.Errorf("the key %s of %s has more than %d keys and list items, or aliases that add more than 1 MiB",
		key, object, maxComponentEntries)
}
