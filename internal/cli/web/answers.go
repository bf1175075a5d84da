package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/giantswarm/microerror"

	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/version"
)

var errNoRelease = errors.New("there is no release")

// answer serves a question as JSON. An error is the asker's, and is sent as plain text for the page to show.
func answer[Answer any](cache *inventory.Cache, ask func(plan.View, url.Values) (Answer, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body Answer
		var err error
		cache.Read(func(view plan.View) { body, err = ask(view, r.URL.Query()) })
		switch {
		case errors.Is(err, errNoRelease):
			http.Error(w, err.Error(), http.StatusNotFound)
		case err != nil:
			http.Error(w, err.Error(), http.StatusBadRequest)
		default:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(body) // Only a browser that has left makes this fail.
		}
	}
}

// siteIndex is what every view shows or offers.
type siteIndex struct {
	Site     string   `json:"site"`
	Releases []string `json:"releases"`
	Entries  []string `json:"entries"`
	report.Basis
}

func index(site string) func(plan.View, url.Values) (siteIndex, error) {
	return func(view plan.View, _ url.Values) (siteIndex, error) {
		found := siteIndex{Site: site, Releases: []string{}, Entries: report.EntryNames(view), Basis: report.Collect(view).Basis}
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
		return described, fmt.Errorf("%w %s", errNoRelease, query.Get("name"))
	}
	return described, nil
}

func diff(view plan.View, query url.Values) (report.Difference, error) {
	from, to := query.Get("from"), query.Get("to")
	for _, name := range []string{from, to} {
		if view.Release(name) == nil {
			return report.Difference{}, fmt.Errorf("%w %s", errNoRelease, name)
		}
	}
	return report.Diff(view.Release(from), view.Release(to)), nil
}

func find(view plan.View, query url.Values) (report.Search, error) {
	versions, err := version.ParseRange(query.Get("version"))
	if err != nil {
		return report.Search{}, microerror.Mask(err)
	}
	return report.Find(view, query.Get("name"), versions), nil
}

func why(view plan.View, query url.Values) (report.Explanation, error) {
	return report.Why(view, query.Get("name")), nil
}
