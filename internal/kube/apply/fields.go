package apply

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"
)

// fieldSet is our entry in an object's managed fields, in the FieldsV1 format:
// a tree whose keys are "f:<field>", "k:<keys of a list item>", "v:<member of
// a set>" and ".", and whose leaves are owned with all that is under them.
type fieldSet []byte

type fieldTree map[string]fieldTree

// cover reports whether every field of the object is still ours. liveSpec is set for a custom resource.
func (f fieldSet) cover(object map[string]any, liveSpec []byte) bool {
	var owned fieldTree
	if json.Unmarshal(f, &owned) != nil {
		return false
	}
	for name, wanted := range object {
		var live any
		switch name {
		case "apiVersion", "kind":
			continue
		case "metadata":
			metadata, _ := wanted.(map[string]any)
			metadata = maps.Clone(metadata)
			maps.DeleteFunc(metadata, func(key string, _ any) bool { return !claimedMetadata[key] })
			wanted = metadata
		case "spec":
			_ = json.Unmarshal(liveSpec, &live) // Without it, managed fields alone decide.
		}
		if !owned["f:"+name].covers(wanted, live) {
			return false
		}
	}
	return true
}

// covers is called on nil for a field of which nothing is ours. live is nil where it is not known.
func (t fieldTree) covers(wanted, live any) bool {
	switch {
	case t == nil:
		return isBlank(wanted)
	case len(t) == 0:
		// Where a schema is open, a map stays ours after all its entries were taken.
		_, isMap := wanted.(map[string]any)
		return !isMap || live == nil || contains(live, wanted)
	}
	switch wanted := wanted.(type) {
	case map[string]any:
		liveFields, _ := live.(map[string]any)
		for name, value := range wanted {
			if !t["f:"+name].covers(value, liveFields[name]) {
				return false
			}
		}
	case []any:
		return !slices.ContainsFunc(wanted, func(item any) bool { return !t.coversItem(item) })
	}
	return true
}

func (t fieldTree) coversItem(item any) bool {
	fields, isMap := item.(map[string]any)
	for key, owned := range t {
		var identity any
		if key == "." || json.Unmarshal([]byte(key[2:]), &identity) != nil {
			continue
		}
		if strings.HasPrefix(key, "v:") && contains(identity, item) {
			return true
		}
		keys, _ := identity.(map[string]any)
		if isMap && strings.HasPrefix(key, "k:") && identifies(keys, fields) && owned.covers(item, nil) {
			return true
		}
	}
	return false
}

// identifies passes over a key that the item leaves to its default, such as a port's protocol.
func identifies(keys, item map[string]any) bool {
	for name, value := range keys {
		if given := item[name]; !isBlank(given) && !contains(value, given) {
			return false
		}
	}
	return true
}

// isBlank is true of placeholders for others to fill, such as an empty CA bundle or an aggregated role's rules.
func isBlank(value any) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, field := range value {
			if !isBlank(field) {
				return false
			}
		}
		return true
	case []any:
		return len(value) == 0
	}
	return value == nil || value == ""
}

// contains allows live to have more fields than are wanted, as defaults do.
func contains(live, wanted any) bool {
	switch wanted := wanted.(type) {
	case map[string]any:
		fields, _ := live.(map[string]any)
		for name, value := range wanted {
			if !contains(fields[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := live.([]any)
		return slices.EqualFunc(items, wanted, contains)
	}
	return isBlank(wanted) || fmt.Sprint(live) == fmt.Sprint(wanted)
}
