package app

import (
	"context"

	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Ensure implements delivery.Backend. It writes the Config first, and moves the App to a new chart only once
// config-controller has generated the configuration for that chart.
func (b *Backend) Ensure(ctx context.Context, desired component.Desired) error {
	live := b.parts(desired.Name)
	if observed, found := live.observed(); found && !tracked.MayWrite(observed, desired) {
		return nil
	}
	generated, upToDate, err := b.ensureConfig(ctx, desired, live)
	if err != nil {
		return err
	}
	if !upToDate && live.app != nil {
		if b.configs != nil && live.app.Body.Spec.chart != chartOf(desired) {
			return b.adoptUnchanged(ctx, desired, live.app)
		}
		generated = live.app.Body.Spec.Config
	}

	if desired.Spec.Values != "" {
		// JSON is YAML, which app-operator reads.
		data := map[string]string{valuesKey: string(desired.Values)}
		content := tracked.Content{Labels: map[string]string{labelValuesOf: desired.Name}, Data: data}
		values, err := b.values.Apply(ctx, desired, content, live.values)
		if values == nil {
			return err
		}
	}
	if live.app == nil && b.configs != nil && !upToDate {
		return b.dropValues(ctx, desired)
	}
	app, err := b.applyApp(ctx, desired, generated, live.app)
	if app == nil {
		return err
	}
	return b.dropValues(ctx, desired)
}

// adoptUnchanged adopts an unmanaged App with its present spec. It does not wait for config-controller, because our
// Config would never be collected while the App beside it is not ours.
func (b *Backend) adoptUnchanged(ctx context.Context, desired component.Desired, app *appObject) error {
	if apply.ManagerOf(app) != "" {
		return nil
	}
	desired.Spec = app.Body.Spec.spec()
	_, err := b.applyApp(ctx, desired, app.Body.Spec.Config, app)
	return err
}

func (b *Backend) applyApp(
	ctx context.Context, desired component.Desired, generated references, live *appObject,
) (*appObject, error) {
	labels := map[string]string{labelAppOperator: uniqueVersion}
	return b.apps.Apply(ctx, desired, tracked.Content{Labels: labels, Spec: b.spec(desired, generated, live)}, live)
}

func (b *Backend) ensureConfig(ctx context.Context, desired component.Desired, live parts) (references, bool, error) {
	if b.configs == nil {
		return references{}, false, nil
	}
	labels := map[string]string{labelConfigController: uniqueVersion}
	content := tracked.Content{Labels: labels, Spec: configSpec{App: chartOf(desired)}}
	config, err := b.configs.Apply(ctx, desired, content, live.config)
	if config == nil {
		return references{}, false, err
	}
	generated, upToDate := config.Body.generated()
	return generated, upToDate, nil
}

func (b *Backend) dropValues(ctx context.Context, desired component.Desired) error {
	if desired.Spec.Values != "" {
		return nil
	}
	return b.values.Discard(ctx, desired.Name)
}

func (b *Backend) spec(desired component.Desired, generated references, live *appObject) appSpec {
	spec := appSpec{chart: chartOf(desired), Namespace: b.namespace, Config: generated}
	spec.KubeConfig.InCluster = true
	if live != nil && desired.Adopted {
		// Moving an App would uninstall it.
		spec.Namespace, spec.KubeConfig = live.Body.Spec.Namespace, live.Body.Spec.KubeConfig
	}
	switch {
	case desired.Spec.Values != "":
		spec.UserConfig.ConfigMap = new(valuesReference(b.namespace, desired.Name))
	case live != nil && live.Body.Spec.UserConfig.ConfigMap != nil &&
		(usesOurValues(live) || *live.Body.Spec.UserConfig.ConfigMap == reference{}):
		// Write it blank, as v4 does. Dropping our fields could leave another manager's empty reference, which the CRD
		// refuses.
		spec.UserConfig.ConfigMap = &reference{}
	}
	return spec
}

func chartOf(desired component.Desired) chart {
	return chart{Catalog: desired.Spec.Catalog, Name: desired.Spec.Chart, Version: desired.Spec.Version}
}
