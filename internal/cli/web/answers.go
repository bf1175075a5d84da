package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
)

var errNotFound = errors.New("there is no")

// answer serves the result of ask as JSON. An error means a bad request, and is sent as text for the page to show.
func answer[Answer any](cache *inventory.Cache, ask func(plan.View, url.Values) (Answer, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body Answer
		var err error
		cache.Read(func(view plan.View) { body, err = ask(view, r.URL.Query()) })
		switch {
		case errors.Is(err, errNotFound):
			http.Error(w, err.Error(), http.StatusNotFound)
		case err != nil:
			http.Error(w, err.Error(), http.StatusBadRequest)
		default:
			send(w, body)
		}
	}
}

// send encodes the whole answer first, so that a failure is not sent as a success.
func send[Answer any](w http.ResponseWriter, body Answer) {
	encoded, err := json.Marshal(body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(append(encoded, '\n')) // This fails only if the browser has disconnected.
}

// siteIndex is the data that all views share: the header, and the names to choose from.
type siteIndex struct {
	Site     string   `json:"site"`
	Releases []string `json:"releases"`
	Entries  []string `json:"entries"`
	report.Basis
}

func index(site string) func(plan.View, url.Values) (siteIndex, error) {
	return func(view plan.View, _ url.Values) (siteIndex, error) {
		found := siteIndex{site, []string{}, report.EntryNames(view), report.Collect(view).Basis}
		for _, object := range view.Releases() {
			found.Releases = append(found.Releases, object.Name)
		}
		return found, nil
	}
}

type fleetOverview struct {
	report.Fleet
	Unneeded []report.Unneeded `json:"unneeded"`
}

func overview(view plan.View, _ url.Values) (fleetOverview, error) {
	return fleetOverview{report.Overview(view), report.Collect(view).Components}, nil
}

func release(view plan.View, query url.Values) (report.Release, error) {
	described, found := report.Describe(view, query.Get("name"))
	if !found {
		return described, fmt.Errorf("%w release %s", errNotFound, query.Get("name"))
	}
	return described, nil
}

func rollouts(view plan.View, _ url.Values) (report.RolloutList, error) {
	return report.Rollouts(view), nil
}

func rollout(view plan.View, query url.Values) (report.Rollout, error) {
	described, found := report.DescribeRollout(view, query.Get("name"))
	if !found {
		return described, fmt.Errorf("%w rollout %s", errNotFound, query.Get("name"))
	}
	return described, nil
}

func diff(view plan.View, query url.Values) (report.Difference, error) {
	from, to := query.Get("from"), query.Get("to")
	for _, name := range []string{from, to} {
		if view.Release(name) == nil {
			return report.Difference{}, fmt.Errorf("%w release %s", errNotFound, name)
		}
	}
	return report.Diff(view.Release(from), view.Release(to)), nil
}

func find(view plan.View, query url.Values) (report.Search, error) {
	return report.Find(view, report.Query{
		Text: query.Get("name"), Versions: query.Get("version"), Upstream: query.Get("upstream") == "true",
	})
}

// why reads the events before it locks the cache, so that a slow API server holds up no other answer.
func why(cache *inventory.Cache, read ReadRefusals) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		refusals := read(r.Context())
		answer(cache, func(view plan.View, query url.Values) (report.Explanation, error) {
			return report.Why(view, query.Get("name"), refusals), nil
		})(w, r)
	}
}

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
	// RunningVersion is a singleton's.
	RunningVersion string `json:"runningVersion,omitempty"`
}

func matrix(view plan.View, query url.Values) ([]matrixRow, error) {
	rows := []matrixRow{}
	for _, object := range view.Releases() {
		described, _ := report.Outline(view, object.Name)
		row := matrixRow{Release: described.Summary, Cells: []matrixCell{}}
		if query.Get("section") == plan.SectionApps {
			for _, app := range described.Apps {
				row.Cells = append(row.Cells, matrixCell{Name: app.Name, Version: app.Version, Chart: app.Chart})
			}
		} else {
			for _, c := range described.Components {
				row.Cells = append(row.Cells, matrixCell{
					c.Name, c.Version, c.Chart, c.Object, c.State, c.Reason, c.Message, c.RunningVersion,
				})
			}
		}
		rows = append(rows, row)
	}
	return rows, nil
}
