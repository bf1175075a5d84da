package yamlsize

import "fmt"

// MaxComponentEntries bounds a component's values. They are merged in the operator itself, where no limit on rendering applies.
const MaxComponentEntries = 100_000

const maxValuesAliased = 1 << 20

// CheckValues returns an error if parsing one key of an object's data could fill the operator's memory.
func CheckValues(text []byte, key, object string, maxEntries int) error {
	if Entries(text) <= maxEntries && AliasedBytes(text) <= maxValuesAliased {
		return nil
	}
	return fmt.Errorf("the key %s of %s has more than %d keys and list items, or aliases that add more than 1 MiB",
		key, object, maxEntries)
}
