package flux

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// defaultInterval is how often Flux looks at a HelmRelease that has not changed.
const defaultInterval = "10m"

// retry makes Flux repeat a failed action as an upgrade. Its other way to retry, remediation, uninstalls between
// attempts, which would delete what the chart shares with another version.
var retry = strategy{Name: "RetryOnFailure", RetryInterval: "30s"}

// Ensure implements delivery.Backend.
func (b *Backend) Ensure(ctx context.Context, desired component.Desired) error {
	live := b.releases.Get(desired.Name)
	switch {
	case live == nil:
		if err := b.checkNoUninstall(desired.Spec.Chart); err != nil {
			return err
		}
	case !tracked.MayWrite(describe(live), desired):
		return nil
	case live.Body.Spec.Suspend: // By us, for a removal that did not happen.
		_, err := b.setSuspend(ctx, live, false)
		return err
	case upgrades(desired, live):
		if safe, err := b.prepareUpgrade(ctx, live, desired.Spec); !safe {
			return err
		}
	}
	return b.write(ctx, desired, live)
}

func (b *Backend) write(ctx context.Context, desired component.Desired, live *releaseObject) error {
	spec := specOf(desired, live)
	release, err := b.releases.Apply(ctx, desired, tracked.Content{Spec: spec}, live)
	if err != nil && strings.Contains(err.Error(), "strategy: field not declared in schema") {
		spec.Install, spec.Upgrade = action{}, action{} // Flux is older than 2.7.
		release, err = b.releases.Apply(ctx, desired, tracked.Content{Spec: spec}, live)
	}
	if release == nil || describe(release).Spec.Values == desired.Spec.Values {
		return err
	}
	// An apply leaves the values that others have added.
	return b.releases.Overwrite(ctx, release, "/spec/values", spec.Values)
}

// checkNoUninstall returns an error while Flux uninstalls a version of the chart. That uninstall would delete the
// objects that a new version takes over.
func (b *Backend) checkNoUninstall(chart string) error {
	for _, other := range b.releases.All() {
		if other.DeletionTimestamp != nil && !other.Body.Spec.Suspend && chartOf(other).Chart == chart {
			return fmt.Errorf("waiting for Flux to uninstall HelmRelease %s, which runs the same chart", other.Name)
		}
	}
	return nil
}

// prepareUpgrade reports whether an upgrade is sure to delete nothing that must stay. If not, it asks Flux to mark
// those objects first, while the present chart and values still render them.
func (b *Backend) prepareUpgrade(ctx context.Context, release *releaseObject, to component.Spec) (safe bool, err error) {
	installed, err := b.readInstalled(ctx, release, b.releases.All())
	if err != nil {
		return false, fmt.Errorf("cannot tell what an upgrade would delete: %w", err)
	}
	exposed := append(installed.exposedToUpgrade(), installed.exposedToUninstall()...) // Flux may reinstall instead.
	if len(exposed) == 0 || installed.runs(to) {
		return true, nil
	}
	if asked, err := b.askToKeep(ctx, release, exposed); asked || err != nil || progressing(release) {
		return false, err
	}
	return false, notKept("an upgrade", release, exposed)
}

// upgrades reports whether applying the desired state makes Flux render the chart anew.
func upgrades(desired component.Desired, live *releaseObject) bool {
	observed := describe(live)
	if desired.Adopted && observed.Applied == "" && desired.Spec.Values == "" {
		observed.Spec.Values = "" // Adoption keeps them.
	}
	source := chartOf(live).SourceRef
	return observed.Spec != desired.Spec || source.Kind != sourceKind ||
		cmp.Or(source.Namespace, live.Namespace) != live.Namespace ||
		!desired.Adopted && observed.HelmRelease != component.HelmReleaseName(desired.Name)
}

func specOf(desired component.Desired, live *releaseObject) releaseSpec {
	spec := releaseSpec{ReleaseName: component.HelmReleaseName(desired.Name), Interval: defaultInterval}
	spec.Chart.Spec = chartSpec{
		Chart:     desired.Spec.Chart,
		Version:   desired.Spec.Version,
		SourceRef: sourceRef{Kind: sourceKind, Name: desired.Spec.Catalog},
	}
	if desired.Spec.Values != "" {
		spec.Values = json.RawMessage(desired.Values)
	}
	if live == nil {
		spec.PostRenderers = withKeep(nil, nil)
		spec.Install.Strategy, spec.Upgrade.Strategy = retry, retry
		return spec
	}

	// A new post-renderer makes Flux upgrade, so a HelmRelease without ours gets it only when it is upgraded anyway.
	stored, upgrade := live.Body.Spec, upgrades(desired, live)
	if upgrade {
		spec.PostRenderers = withKeep(stored.PostRenderers, nil)
	} else if len(keptTargets(stored.PostRenderers)) > 0 {
		spec.PostRenderers = stored.PostRenderers
	}
	addRetry := upgrade || helmFailed(live)
	spec.Install, spec.Upgrade = withRetry(stored.Install, addRetry), withRetry(stored.Upgrade, addRetry)

	if chartOf(live).SourceRef.Namespace != "" {
		spec.Chart.Spec.SourceRef.Namespace = live.Namespace // An apply would keep a foreign namespace.
	}
	if desired.Adopted {
		// Flux uninstalls a release whose name changes.
		spec.ReleaseName, spec.Interval = stored.ReleaseName, cmp.Or(stored.Interval, defaultInterval)
	}
	return spec
}

// withRetry returns what we apply for an action. A user's own way to handle failures wins.
func withRetry(stored action, add bool) action {
	switch {
	case stored.Remediation != nil:
		return action{}
	case stored.Strategy.Name == retry.Name:
		return action{Strategy: stored.Strategy}
	case stored.Strategy.Name == "" && add:
		return action{Strategy: retry}
	}
	return action{}
}
