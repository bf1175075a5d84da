package handover

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/kube/apply"
	"github.com/release-operator/release-operator/internal/plan/component"
	"github.com/release-operator/release-operator/internal/yamlsize"
)

// A Helm release may run with values that no release sets: those of config-controller, a Catalog or an adoption. Any
// of them may be secret, so all are kept in a Secret, which comes first in the component's valuesFrom.

const (
	secretSuffix = "-inherited-values"
	// setAsideSuffix follows that Secret's name in the name of the one that SetAside moves keys to.
	setAsideSuffix = "-set-aside"
)

// ensureInheriting stores the inherited values, if there are any, and gives the back end the component.
func (b *Backend) ensureInheriting(ctx context.Context, desired component.Desired, inherited tracked.Values) error {
	if len(inherited) > 0 || desired.Inherited.Secret != "" {
		desired.Inherited.Secret = cmp.Or(desired.Inherited.Secret, desired.Name+secretSuffix)
		replace := func(tracked.Values) tracked.Values { return inherited }
		if err := changeSecret(ctx, b.config, desired.Inherited.Secret, replace); err != nil {
			return err
		}
	}
	return b.ensure(ctx, desired)
}

// SetAside is for a back end under which inherited values would win over the component's own, to call before it deploys
// a change. It moves the keys that the component sets to a second Secret, where they stay until the change has worked, and
// moves back those that it no longer sets, as in a rollback.
func SetAside(ctx context.Context, config tracked.Config, desired component.Desired) error {
	name := desired.Spec.Inherited.Secret
	if name == "" {
		return nil
	}
	desired.Spec = desired.Spec.Listed()
	own, err := config.ReadValues(ctx, desired)
	if err != nil {
		return err
	}
	data, err := config.ReadData(ctx, "Secret", name)
	if err != nil {
		return fmt.Errorf("reading the inherited values: %w", err)
	}
	inherited, err := parseSecret(name, data)
	if err != nil {
		return err
	}
	var left tracked.Values
	err = changeSecret(ctx, config, name+setAsideSuffix, func(aside tracked.Values) tracked.Values {
		all := aside.With(inherited)
		left = all.Without(own)
		return aside.With(all.Without(left)) // It loses no key, as the next write may fail.
	})
	if err != nil {
		return err
	}
	return changeSecret(ctx, config, name, func(tracked.Values) tracked.Values { return left })
}

// trimInherited takes the keys that a component sets out of its inherited values for good, once those have worked.
// Otherwise they would come back when a release drops them.
func (b *Backend) trimInherited(ctx context.Context, current component.Observed, desired component.Desired) error {
	name, digest := current.Inherited.Secret, desired.Spec.Digest()
	if name == "" || current.State != v1alpha1.ComponentReady || current.Spec != desired.Spec || desired.OnTrial {
		b.trimmed.Delete(name)
		return nil
	}
	if done, _ := b.trimmed.Load(name); done == digest && desired.Spec.ValuesFrom == "" { // Those may gain a key at any time.
		return nil
	}
	own, err := b.config.ReadValues(ctx, desired)
	if err == nil {
		err = changeSecret(ctx, b.config, name, func(inherited tracked.Values) tracked.Values { return inherited.Without(own) })
	}
	if err == nil {
		err = changeSecret(ctx, b.config, name+setAsideSuffix, func(tracked.Values) tracked.Values { return tracked.Values{} })
	}
	if err == nil {
		b.trimmed.Store(name, digest)
	}
	return err
}

// tieInheritedTo has Kubernetes delete the inherited values once the component's object has gone, unless a singleton
// now has them. They must outlast a removal that is called off.
func (b *Backend) tieInheritedTo(ctx context.Context, removed component.Observed) error {
	name := removed.Inherited.Secret
	if name == "" {
		return nil
	}
	var owners []metav1.OwnerReference
	if o := removed.Object; !b.superseded(removed) {
		owners = append(owners, metav1.OwnerReference{APIVersion: o.APIVersion, Kind: o.Kind, Name: o.Name, UID: o.UID})
	}
	b.trimmed.Delete(name) // If it is needed again, the next trim unties them.
	same := func(values tracked.Values) tracked.Values { return values }
	return cmp.Or(changeSecret(ctx, b.config, name, same, owners...), changeSecret(ctx, b.config, name+setAsideSuffix, same, owners...))
}

// changeSecret changes the values in the Secret of that name, which it creates only to store some.
func changeSecret(
	ctx context.Context, config tracked.Config, name string, change func(tracked.Values) tracked.Values,
	owners ...metav1.OwnerReference,
) error {
	type body struct {
		Data map[string][]byte `json:"data"`
	}
	secrets := apply.Applier[body]{Client: config.Client.Kube, Resource: corev1.SchemeGroupVersion.WithResource("secrets")}
	live, err := secrets.Get(ctx, config.Namespace, name)
	var before tracked.Values
	switch {
	case err != nil:
		return err
	case live != nil && cmp.Or(apply.ManagerOf(live), v1alpha1.Manager) != v1alpha1.Manager:
		return fmt.Errorf("the Secret %s is managed by %s", name, apply.ManagerOf(live))
	case live != nil:
		if before, err = parseSecret(name, live.Body.Data); err != nil {
			return err // A write would lose them all.
		}
	}
	after := change(before)
	if live == nil && len(after) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(after) // They were read from JSON.
	_, err = secrets.Apply(ctx, apply.Desired{NoRecreate: true, Object: &corev1.Secret{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: config.Namespace, Name: name, OwnerReferences: owners,
			Labels: map[string]string{v1alpha1.LabelManagedBy: v1alpha1.Manager},
		},
		Data: map[string][]byte{v1alpha1.DefaultValuesKey: encoded},
	}}, live)
	return err
}

func parseSecret(name string, data map[string][]byte) (values tracked.Values, _ error) {
	const key = v1alpha1.DefaultValuesKey
	if err := yamlsize.CheckValues(data[key], key, "Secret "+name); err != nil {
		return nil, err
	}
	if yaml.Unmarshal(data[key], &values) != nil { // The parser's error may quote the values.
		return nil, fmt.Errorf("the key %s of Secret %s does not hold a YAML map", key, name)
	}
	return values, nil
}
