package app

import (
	"context"

	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/kube/apply"
)

// Ensure implements delivery.Backend. The Config comes first. The App gets a
// new chart only with the configuration that was generated for that chart.
func (b *Backend) Ensure(ctx context.Context, blueprint plan.Blueprint) error {
	live := b.parts(blueprint.Name)
	if instance, found := live.instance(); found && !tracked.MayWrite(instance, blueprint) {
		return nil
	}
	generated, answered, err := b.ensureConfig(ctx, blueprint, live)
	if err != nil {
		return err
	}
	if !answered && live.app != nil {
		if b.configs != nil && live.app.Body.Spec.chart != chartOf(blueprint) {
			return b.adoptAsItIs(ctx, blueprint, live.app)
		}
		generated = live.app.Body.Spec.Config
	}

	if blueprint.Source.Values != "" {
		// JSON is YAML, which app-operator reads.
		content := tracked.Content{Labels: map[string]string{labelValuesOf: blueprint.Name}, Data: map[string]string{valuesKey: string(blueprint.Values)}}
		if values, err := b.values.Apply(ctx, blueprint, content, live.values); values == nil {
			return err
		}
	}
	if live.app == nil && b.configs != nil && !answered {
		return b.dropValues(ctx, blueprint)
	}
	if app, err := b.applyApp(ctx, blueprint, generated, live.app); app == nil {
		return err
	}
	return b.dropValues(ctx, blueprint)
}

// adoptAsItIs does not wait for the Config's answer: beside an App that is not ours, our Config would never be collected.
func (b *Backend) adoptAsItIs(ctx context.Context, blueprint plan.Blueprint, app *appObject) error {
	if apply.ManagerOf(app) != "" {
		return nil
	}
	blueprint.Source = app.Body.Spec.source()
	_, err := b.applyApp(ctx, blueprint, app.Body.Spec.Config, app)
	return err
}

func (b *Backend) applyApp(ctx context.Context, blueprint plan.Blueprint, generated references, live *appObject) (*appObject, error) {
	content := tracked.Content{Labels: map[string]string{labelAppOperator: uniqueVersion}, Spec: b.spec(blueprint, generated, live)}
	return b.apps.Apply(ctx, blueprint, content, live)
}

func (b *Backend) ensureConfig(ctx context.Context, blueprint plan.Blueprint, live parts) (generated references, answered bool, err error) {
	if b.configs == nil {
		return references{}, false, nil
	}
	content := tracked.Content{Labels: map[string]string{labelConfigController: uniqueVersion}, Spec: configSpec{App: chartOf(blueprint)}}
	config, err := b.configs.Apply(ctx, blueprint, content, live.config)
	if config == nil {
		return references{}, false, err
	}
	generated, answered = config.Body.answer()
	return generated, answered, nil
}

func (b *Backend) dropValues(ctx context.Context, blueprint plan.Blueprint) error {
	if blueprint.Source.Values != "" {
		return nil
	}
	return b.values.Discard(ctx, blueprint.Name)
}

func (b *Backend) spec(blueprint plan.Blueprint, generated references, live *appObject) appSpec {
	spec := appSpec{chart: chartOf(blueprint), Namespace: b.namespace, Config: generated}
	spec.KubeConfig.InCluster = true
	if live != nil && blueprint.Adopted {
		// To move an App is to uninstall it.
		spec.Namespace, spec.KubeConfig = live.Body.Spec.Namespace, live.Body.Spec.KubeConfig
	}
	switch {
	case blueprint.Source.Values != "":
		spec.UserConfig.ConfigMap = new(valuesReference(b.namespace, blueprint.Name))
	case live != nil && live.Body.Spec.UserConfig.ConfigMap != nil && (usesOurValues(live) || *live.Body.Spec.UserConfig.ConfigMap == reference{}):
		// Blank, as v4 writes it. To drop our fields could leave another manager's empty reference, which the CRD refuses.
		spec.UserConfig.ConfigMap = &reference{}
	}
	return spec
}

func chartOf(blueprint plan.Blueprint) chart {
	return chart{Catalog: blueprint.Source.Catalog, Name: blueprint.Source.Chart, Version: blueprint.Source.Version}
}
