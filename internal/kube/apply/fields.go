package apply

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"
)

// fieldSet is our entry in an object's managed fields, in the FieldsV1 format. That is a tree whose keys are
// "f:<field>", "k:<keys of a list item>", "v:<member of a set>" and ".". Owning a leaf means owning all below it.
type fieldSet []byte

type fieldTree map[string]fieldTree

// ownsAll reports whether we still own every field of the object. liveSpec is set only for a custom resource.
func (f fieldSet) ownsAll(object map[string]any, liveSpec []byte) bool {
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
			maps.DeleteFunc(metadata, func(key string, _ any) bool { return !managedMetadata[key] })
			wanted = metadata
		case "spec":
			_ = json.Unmarshal(liveSpec, &live) // Without it, managed fields alone decide.
		}
		if !owned["f:"+name].owns(wanted, live) {
			return false
		}
	}
	return true
}

func (f fieldSet) ownsFinalizers() bool {
	return bytes.Contains(f, []byte(`"f:finalizers"`))
}

// owns reports whether we own all of wanted. t is nil if we own none of the field, and live is nil if it is unknown.
func (t fieldTree) owns(wanted, live any) bool {
	switch {
	case t == nil:
		return isBlank(wanted)
	case len(t) == 0:
		// Under a schema that preserves unknown fields, we still own a map after others took all its entries.
		_, isMap := wanted.(map[string]any)
		return !isMap || live == nil || contains(live, wanted)
	}
	switch wanted := wanted.(type) {
	case map[string]any:
		liveFields, _ := live.(map[string]any)
		for name, value := range wanted {
			if !t["f:"+name].owns(value, liveFields[name]) {
				return false
			}
		}
	case []any:
		return !slices.ContainsFunc(wanted, func(item any) bool { return !t.ownsItem(item) })
	}
	return true
}

func (t fieldTree) ownsItem(item any) bool {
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
		if isMap && strings.HasPrefix(key, "k:") && identifies(keys, fields) && owned.ownsWhole(item) {
			return true
		}
	}
	return false
}

// ownsWhole reports whether we own a list item and its fields. An edit to one of two items with the same key takes
// only the item itself, ".", from us.
func (t fieldTree) ownsWhole(item any) bool {
	return (len(t) == 0 || t["."] != nil) && t.owns(item, nil)
}

// identifies reports whether the item has these list keys. It skips a key left to its default, such as a protocol.
func identifies(keys, item map[string]any) bool {
	for name, value := range keys {
		if given := item[name]; !isBlank(given) && !contains(value, given) {
			return false
		}
	}
	return true
}

// isBlank reports whether the value is empty. Others fill such fields, like a CA bundle or an aggregated role's rules.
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

// contains reports whether live has every value of wanted. It may have more fields, such as defaults.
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
