package controller

import (
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/internal/daemon/chain"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/use"
	"github.com/release-operator/release-operator/service/controller/resource/binding"
)

// bindingWorkers is more than the default, since a first start writes a binding for each cluster. With 32, a start on
// 10,000 clusters took over 200 MiB.
const bindingWorkers = 16

// Binding builds the binding controller, the only writer of ReleaseBindings. It reconciles a binding when the
// binding, its cluster or its cluster's record changes.
func (c Config) Binding(writer binding.Writer) Controller {
	built := newController(fleet.KindBinding, chain.Config[use.BindingChange]{
		Load: func(key string) (change use.BindingChange, _ chain.Mode) {
			namespace, name, _ := strings.Cut(key, "/")
			c.Cache.Read(func(view plan.View) { change = view.Binding(types.NamespacedName{Namespace: namespace, Name: name}) })
			switch {
			case change.Delete:
				return change, chain.Delete
			case change.Desired == nil && change.NextChange.IsZero():
				return change, chain.Skip
			}
			return change, chain.Create
		},
		Handlers:  []chain.Handler[use.BindingChange]{binding.Store{Cache: c.Cache, LiveReader: c.LiveReader, Writer: writer}},
		OnRefusal: recordRefusals(c.Events, binding.Reference),
	})
	built.Workers = bindingWorkers
	return built
}
