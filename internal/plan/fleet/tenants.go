package fleet

import (
	"iter"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/clusterstatus"
	"github.com/release-operator/release-operator/internal/plan/index"
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// Tenant is one tenant cluster. Objects with the same namespace and name, such as a Cluster and its AWSCluster, are one
// cluster, and share a binding.
type Tenant struct {
	// Key is the namespace and name of the binding.
	Key types.NamespacedName
	ID  record.ID
	// Objects has the object that stands for the cluster first. It is empty for a binding without a cluster.
	Objects []*Cluster
	// Binding is the stored one, or nil.
	Binding *v1alpha1.ReleaseBinding
	// Record is ahead of Binding until that has been written.
	Record Record
	// Preexisting is true if the cluster was found by a list, and not seen to be created.
	Preexisting bool
	// Deleted is true if the cluster was seen to go.
	Deleted bool
}

// Ref names the object that stands for the cluster, or else its binding.
func (t *Tenant) Ref() Ref {
	if len(t.Objects) > 0 {
		return t.Objects[0].Ref
	}
	return Ref{Source: SourceBindings, Kind: "ReleaseBinding", Namespace: t.Key.Namespace, Name: t.Key.Name}
}

// Labelled reports whether the cluster has a release label.
func (t *Tenant) Labelled() bool { return len(t.Objects) > 0 && t.Objects[0].Release != "" }

// Detached reports whether the cluster has no release label, and is annotated to say that it needs none.
func (t *Tenant) Detached() bool {
	return !t.Labelled() && slices.ContainsFunc(t.Objects, func(c *Cluster) bool { return c.Detached })
}

// IsOn reports whether the cluster's label matches the named release, which need not exist.
func (t *Tenant) IsOn(release string) bool {
	id := version.Identify(release)
	return slices.ContainsFunc(t.Objects, func(c *Cluster) bool { return c.Matches(c.on, id) })
}

// IsScheduledFor reports whether the cluster has an upgrade to the named release scheduled.
func (t *Tenant) IsScheduledFor(release string) bool {
	id := version.Identify(release)
	return slices.ContainsFunc(t.Objects, func(c *Cluster) bool { return c.Matches(c.target, id) })
}

// PutCluster adds or replaces a cluster's object.
func (f *Fleet) PutCluster(cluster *Cluster) Touched {
	var touched Touched
	before, tenant := f.clusters[cluster.Ref], f.tenant(cluster.key)
	switch {
	case before == nil:
		tenant.Preexisting = tenant.Preexisting || f.doubts[cluster.Source] != ""
		tenant.Deleted = false
		f.linkCluster(&touched, cluster, true)
	case !sameUse(before, cluster):
		f.linkCluster(&touched, before, false)
		f.linkCluster(&touched, cluster, true)
	case before.Status == cluster.Status && before.Settings == cluster.Settings && maps.Equal(before.Labels, cluster.Labels):
		*before = *cluster
		return nil
	default:
		*before = *cluster
	}
	f.touchTenant(&touched, tenant)
	return touched
}

// DropCluster forgets a cluster's object.
func (f *Fleet) DropCluster(ref Ref) (touched Touched) {
	if cluster := f.clusters[ref]; cluster != nil {
		tenant := f.tenants[cluster.key]
		f.linkCluster(&touched, cluster, false)
		tenant.Deleted = len(tenant.Objects) == 0 && f.doubts[ref.Source] == ""
		f.touchTenant(&touched, tenant)
	}
	return touched
}

// sameUse reports whether two versions of a cluster name the same releases. Most updates only change status.
func sameUse(a, b *Cluster) bool {
	return a.Release == b.Release && a.Scheduled == b.Scheduled && a.Upgrading == b.Upgrading &&
		a.Detached == b.Detached && a.Status.Class == b.Status.Class &&
		slices.Equal(a.Providers, b.Providers) && slices.Equal(a.Operators, b.Operators)
}

func (f *Fleet) linkCluster(touched *Touched, cluster *Cluster, linked bool) {
	f.changes++
	delete(f.clusters, cluster.Ref)
	if linked {
		f.clusters[cluster.Ref] = cluster
	}
	tenant := f.tenants[cluster.key]
	tenant.Objects = index.LinkSorted(tenant.Objects, cluster, compareByName, linked)
	f.clustersByName = index.LinkSorted(f.clustersByName, cluster, compareByName, linked)
	if cluster.on.Version != "" {
		f.clustersByVersion.Link(cluster.on.Version, cluster, linked)
	}
	if cluster.target.Version != "" {
		f.clustersByTarget.Link(cluster.target.Version, cluster, linked)
	}
	f.linkClass(touched, cluster, linked)
	for _, operator := range cluster.Operators {
		f.clustersByOperator.Link(operator, cluster, linked)
		touched.add(KindComponent, operator)
	}
	if len(cluster.Operators) > 0 {
		f.touchOperators(touched)
	}
}

// PutBinding adds or replaces a ReleaseBinding.
func (f *Fleet) PutBinding(binding *v1alpha1.ReleaseBinding) Touched {
	return f.replaceBinding(types.NamespacedName{Namespace: binding.Namespace, Name: binding.Name}, binding)
}

// DropBinding forgets a ReleaseBinding. The record of a cluster that exists stays.
func (f *Fleet) DropBinding(key types.NamespacedName) Touched { return f.replaceBinding(key, nil) }

func (f *Fleet) replaceBinding(key types.NamespacedName, binding *v1alpha1.ReleaseBinding) Touched {
	touched, tenant := Touched{KindBinding: {key.String()}}, f.tenant(key)
	if tenant.Binding != nil {
		for _, hold := range tenant.Binding.Spec.Holds {
			f.touchIfDeleted(&touched, hold.Release)
		}
	}
	tenant.Binding = binding
	touched.Merge(f.tenantChanged(tenant))
	return touched
}

// tenant returns the tenant with that key, which it adds if it is new.
func (f *Fleet) tenant(key types.NamespacedName) *Tenant {
	if f.tenants[key] == nil {
		tenant := &Tenant{Key: key, ID: record.IDOf(key.Namespace, key.Name)}
		f.tenants[key], f.tenantsByID[tenant.ID] = tenant, tenant
	}
	return f.tenants[key]
}

// touchTenant queues what depends on a cluster's objects. What depends on its record is queued by UpdateRecords.
func (f *Fleet) touchTenant(touched *Touched, tenant *Tenant) {
	touched.add(KindBinding, tenant.Key.String())
	touched.Merge(f.tenantChanged(tenant))
}

func (f *Fleet) tenantChanged(tenant *Tenant) Touched {
	wereBound := f.AllBound()
	f.outdated.Link(tenant, true)
	f.unbound.Link(tenant, len(tenant.Objects) > 0 && tenant.Binding == nil)
	if !wereBound && f.AllBound() {
		return f.touchImported()
	}
	return nil
}

// Tenant returns the tenant whose binding has that namespace and name, or nil.
func (f *Facts) Tenant(key types.NamespacedName) *Tenant { return f.tenants[key] }

// TenantOf returns the tenant that a cluster's object belongs to.
func (f *Facts) TenantOf(cluster *Cluster) *Tenant { return f.tenants[cluster.key] }

// Tenants yields all tenants, in no particular order.
func (f *Facts) Tenants() iter.Seq[*Tenant] { return maps.Values(f.tenants) }

// StatusOf returns what all objects of a cluster say together.
func (f *Facts) StatusOf(cluster *Cluster) clusterstatus.Status {
	status, upgrading := f.ownStatus(cluster), cluster.Upgrading
	if tenant := f.TenantOf(cluster); tenant != nil {
		for _, other := range tenant.Objects {
			if other.Ref != cluster.Ref {
				status, upgrading = status.Merge(f.ownStatus(other)), upgrading || other.Upgrading
			}
		}
	}
	if upgrading {
		status.Busy, status.Scaling = "it says that it is still upgrading", false
	}
	return status
}
