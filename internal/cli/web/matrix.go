package web

import (
	"net/url"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/cli/report"
)

type matrixRow struct {
	Release report.Summary `json:"release"`
	Cells   []matrixCell   `json:"cells"`
}

// matrixCell has the state of a component only where the operator deploys it.
type matrixCell struct {
	Name    string                  `json:"name"`
	Version string                  `json:"version"`
	Chart   string                  `json:"chart"`
	Object  string                  `json:"object,omitempty"`
	State   v1alpha1.ComponentState `json:"state,omitempty"`
	Reason  string                  `json:"reason,omitempty"`
	Message string                  `json:"message,omitempty"`
}

func matrix(view plan.View, query url.Values) ([]matrixRow, error) {
	rows := []matrixRow{}
	for _, object := range view.Releases() {
		described, _ := report.Describe(view, object.Name)
		row := matrixRow{Release: described.Summary, Cells: []matrixCell{}}
		if query.Get("section") == plan.SectionApps {
			for _, app := range described.Apps {
				row.Cells = append(row.Cells, matrixCell{Name: app.Name, Version: app.Version, Chart: app.Chart})
			}
		} else {
			for _, c := range described.Components {
				row.Cells = append(row.Cells, matrixCell{c.Name, c.Version, c.Chart, c.Object, c.State, c.Reason, c.Message})
			}
		}
		rows = append(rows, row)
	}
	return rows, nil
}
