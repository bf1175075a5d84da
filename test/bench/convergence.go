package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	application "github.com/giantswarm/apiextensions-application/api/v1alpha1"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// unconverged says how far the stage is from the state that an operator must reach, or "" once it is there.
func (s *stage) unconverged(ctx context.Context) (string, error) {
	var releases v1alpha1.ReleaseList
	var apps application.AppList
	if err := errors.Join(s.seen.List(ctx, &releases), s.seen.List(ctx, &apps)); err != nil {
		return "", err
	}
	return shortfall(releases.Items, apps.Items), nil
}

// shortfall wants a deployed App for each component and no other, and each release finalized,
// in use, and ready unless one of its components runs the chart that another release asked for.
func shortfall(releases []v1alpha1.Release, apps []application.App) string {
	running := make(map[string]*application.AppSpec, len(apps))
	for i := range apps {
		if apps[i].Status.Release.Status == "deployed" {
			running[apps[i].Name] = &apps[i].Spec
		}
	}
	right := 0
	wanted := make(map[string]bool, len(apps))
	for i := range releases {
		release := &releases[i]
		present, asAsked := true, true
		for _, c := range release.Spec.Components {
			if c.ReleaseOperatorDeploy {
				name := objectName(c)
				app := running[name]
				runs := app != nil && app.Version == chartVersion(c) && app.Catalog == c.Catalog
				wanted[name] = wanted[name] || runs
				present, asAsked = present && app != nil, asAsked && runs
			}
		}
		if present && release.Status.Ready == asAsked && release.Status.InUse && slices.Contains(release.Finalizers, v1alpha1.Finalizer) {
			right++
		}
	}
	return describeShortfall(right, len(releases), wanted, len(apps))
}

func describeShortfall(rightReleases, releases int, wanted map[string]bool, apps int) string {
	rightApps := 0
	for _, runs := range wanted {
		if runs {
			rightApps++
		}
	}
	if releases > 0 && rightReleases == releases && rightApps == len(wanted) && apps == len(wanted) {
		return ""
	}
	return fmt.Sprintf("%d of %d releases and %d of %d Apps are right (%d Apps exist)", rightReleases, releases, rightApps, len(wanted), apps)
}
