package flux

import (
	"encoding/json"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// writtenByUs says which of the fields that users may also set were set by us alone. It is decoded from an object's
// managed fields.
type writtenByUs struct{ suspend, disableTakeOwnership bool }

// UnmarshalJSON implements json.Unmarshaler.
func (w *writtenByUs) UnmarshalJSON(raw []byte) error {
	var entries []struct {
		Manager  string
		FieldsV1 struct {
			Spec struct {
				Suspend *struct{} `json:"f:suspend"`
				Install struct {
					DisableTakeOwnership *struct{} `json:"f:disableTakeOwnership"`
				} `json:"f:install"`
			} `json:"f:spec"`
		}
	}
	err := json.Unmarshal(raw, &entries)
	var suspend, disableTakeOwnership []string
	for _, entry := range entries {
		if entry.FieldsV1.Spec.Suspend != nil {
			suspend = append(suspend, entry.Manager)
		}
		if entry.FieldsV1.Spec.Install.DisableTakeOwnership != nil {
			disableTakeOwnership = append(disableTakeOwnership, entry.Manager)
		}
	}
	us := []string{v1alpha1.Manager}
	*w = writtenByUs{slices.Equal(suspend, us), slices.Equal(disableTakeOwnership, us)}
	return err
}
