package yamlsize

import "fmt"

// A component's values are merged in the operator itself, where no limit on rendering applies.
const maxValuesEntries, maxValuesAliased = 100_000, 1 << 20

// CheckValues returns an error if parsing one key of an object's data could fill the operator's memory.
func CheckValues(text []byte, key, object string) error {
	if Entries(text) <= maxValuesEntries && AliasedBytes(text) <= maxValuesAliased {
		return nil
	}
	return fmt.Errorf("the key %s of %s has more than %d keys and list items, or aliases that add more than 1 MiB",
		key, object, maxValuesEntries)
}
