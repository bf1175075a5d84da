package app

import (
	"context"

	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/plan/component"
)

// Ensure implements delivery.Backend. The Config comes first. The App gets a
// new chart only with the configuration that was generated for that chart.
func (b *Backend) Ensure(ctx context.Context, desired component.Desired) error {
	live := b.parts(desired.Name)
	if observed, found := live.observed(); found && !tracked.MayWrite(observed, desired) {
		return nil
	}
	generated, answered, err := b.ensureConfig(ctx, desired, live)
	if err != nil {
		return err
	}
	if !answered && live.app != nil {
		if b.configs != nil && live.app.Body.Spec.chart != chartOf(desired) {
			return b.adoptAsItIs(ctx, desired, live.app)
		}
		generated = live.app.Body.Spec.Config
	}

	if desired.Spec.Values != "" {
		// JSON is YAML, which app-operator reads.
		content := tracked.Content{Labels: map[string]string{labelValuesOf: desired.Name}, Data: map[string]string{valuesKey: string(desired.Values)}}
		if values, err := b.values.Apply(ctx, desired, content, live.values); values == nil {
			return err
		}
	}
	if live.app == nil && b.configs != nil && !answered {
		return b.dropValues(ctx, desired)
	}
	if app, err := b.applyApp(ctx, desired, generated, live.app); app == nil {
		return err
	}
	return b.dropValues(ctx, desired)
}

// adoptAsItIs does not wait for the Config's answer: beside an App that is not ours, our Config would never be collected.
func (b *Backend) adoptAsItIs(ctx context.Context, desired component.Desired, app *appObject) error {
	if apply.ManagerOf(app) != "" {
		return nil
	}
	desired.Spec = app.Body.Spec.source()
	_, err := b.applyApp(ctx, desired, app.Body.Spec.Config, app)
	return err
}

func (b *Backend) applyApp(ctx context.Context, desired component.Desired, generated references, live *appObject) (*appObject, error) {
	content := tracked.Content{Labels: map[string]string{labelAppOperator: uniqueVersion}, Spec: b.spec(desired, generated, live)}
	return b.apps.Apply(ctx, desired, content, live)
}

func (b *Backend) ensureConfig(ctx context.Context, desired component.Desired, live parts) (generated references, answered bool, err error) {
	if b.configs == nil {
		return references{}, false, nil
	}
	content := tracked.Content{Labels: map[string]string{labelConfigController: uniqueVersion}, Spec: configSpec{App: chartOf(desired)}}
	config, err := b.configs.Apply(ctx, desired, content, live.config)
	if config == nil {
		return references{}, false, err
	}
	generated, answered = config.Body.answer()
	return generated, answered, nil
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
		// To move an App is to uninstall it.
		spec.Namespace, spec.KubeConfig = live.Body.Spec.Namespace, live.Body.Spec.KubeConfig
	}
	switch {
	case desired.Spec.Values != "":
		spec.UserConfig.ConfigMap = new(valuesReference(b.namespace, desired.Name))
	case live != nil && live.Body.Spec.UserConfig.ConfigMap != nil && (usesOurValues(live) || *live.Body.Spec.UserConfig.ConfigMap == reference{}):
		// Blank, as v4 writes it. To drop our fields could leave another manager's empty reference, which the CRD refuses.
		spec.UserConfig.ConfigMap = &reference{}
	}
	return spec
}

func chartOf(desired component.Desired) chart {
	return chart{Catalog: desired.Spec.Catalog, Name: desired.Spec.Chart, Version: desired.Spec.Version}
}
