package plan

import (
	"maps"
	"slices"
)

// PutCluster adds or replaces a cluster.
func (f *Fleet) PutCluster(cluster *Cluster) Touched {
	var touched Touched
	before := f.clusters[cluster.Ref]
	if before != nil && sameUse(before, cluster) {
		if before.Status != cluster.Status || !maps.Equal(before.Labels, cluster.Labels) {
			f.touchRollouts(&touched)
		}
		*before = *cluster
		return touched
	}
	if before != nil {
		touched = f.linkCluster(before, false)
		for r := range f.releasesByVersion[before.on.Version] {
			if before.Matches(before.on, r.id) && !cluster.Matches(cluster.on, r.id) {
				f.noteLeaver(r, cluster.tenant)
			}
		}
	}
	f.clusters[cluster.Ref] = cluster
	touched.Merge(f.linkCluster(cluster, true))
	return touched
}

// DropCluster forgets a cluster.
func (f *Fleet) DropCluster(ref Ref) Touched {
	cluster := f.clusters[ref]
	if cluster == nil {
		return nil
	}
	delete(f.clusters, ref)
	touched := f.linkCluster(cluster, false)
	f.forgetLeaver(tenantOf(ref))
	return touched
}

// noteLeaver remembers a cluster that left a release before the release's tenants annotation listed it.
func (f *Fleet) noteLeaver(r *release, id tenantID) {
	if _, recorded := r.tenants[id]; recorded {
		return
	}
	if r.unrecorded == nil {
		r.unrecorded = set[tenantID]{}
	}
	r.unrecorded[id] = struct{}{}
	f.releasesByLeaver.link(id, r, true)
}

// forgetLeaver undoes noteLeaver for a deleted cluster, so that a new cluster with its name holds nothing.
func (f *Fleet) forgetLeaver(id tenantID) {
	for _, r := range f.releasesByLeaver[id] {
		if r.unrecorded.has(id) && len(f.clustersByTenant[id]) == 0 {
			delete(r.unrecorded, id)
			f.releasesByLeaver.link(id, r, false)
		}
	}
}

// sameUse reports whether two versions of a cluster hold the same releases. Most updates only change status.
func sameUse(a, b *Cluster) bool {
	return a.Release == b.Release && a.Scheduled == b.Scheduled && a.Upgrading == b.Upgrading &&
		a.Detached == b.Detached &&
		slices.Equal(a.Providers, b.Providers) && slices.Equal(a.operators, b.operators)
}

func (f *Fleet) linkCluster(cluster *Cluster, linked bool) Touched {
	var touched Touched
	if at, _ := slices.BinarySearchFunc(f.clustersByName, cluster, compareByName); linked {
		f.clustersByName = slices.Insert(f.clustersByName, at, cluster)
	} else {
		f.clustersByName = slices.Delete(f.clustersByName, at, at+1)
	}
	f.clustersByTenant.link(cluster.tenant, cluster, linked)
	f.revision++
	for _, r := range f.releasesByLeaver[cluster.tenant] {
		f.touchRelease(&touched, r)
	}
	f.touchRollouts(&touched)
	if version := cluster.on.Version; version != "" {
		f.clustersByVersion.link(version, cluster, linked)
		f.touchReleases(&touched, f.releasesByVersion[version])
		f.touchUsers(&touched, version)
	}
	if version := cluster.target.Version; version != "" {
		f.clustersByTarget.link(version, cluster, linked)
		f.touchReleases(&touched, f.releasesByVersion[version])
		f.touchUsers(&touched, version)
	}
	for _, o := range cluster.operators {
		f.clustersByOperator.link(o, cluster, linked)
		f.touchReleases(&touched, f.releasesByOperator[o])
		touched.add(KindComponent, string(o))
	}
	f.touchKept(&touched)
	return touched
}

// PutPod adds or replaces a draining pod.
func (f *Fleet) PutPod(pod *Pod) Touched {
	if before := f.pods[pod.Ref]; before != nil && slices.Equal(before.operators, pod.operators) {
		return nil
	}
	touched := f.DropPod(pod.Ref)
	f.pods[pod.Ref] = pod
	touched.Merge(f.linkPod(pod, true))
	return touched
}

// DropPod forgets a draining pod.
func (f *Fleet) DropPod(ref Ref) Touched {
	pod := f.pods[ref]
	if pod == nil {
		return nil
	}
	delete(f.pods, ref)
	return f.linkPod(pod, false)
}

func (f *Fleet) linkPod(pod *Pod, linked bool) Touched {
	var touched Touched
	for _, o := range pod.operators {
		f.podsByOperator.link(o, pod, linked)
		f.touchReleases(&touched, f.releasesByOperator[o])
		touched.add(KindComponent, string(o))
	}
	f.touchKept(&touched)
	return touched
}

func (f *Fleet) touchReleases(touched *Touched, releases set[*release]) {
	f.revision++
	for r := range releases {
		f.touchRelease(touched, r)
	}
}

// SetDoubt sets why a source of releases or holders cannot be read, or with "" that it can.
func (f *Fleet) SetDoubt(source, cause string) Touched {
	if f.doubts[source] == cause {
		return nil
	}
	f.revision++
	setOrDelete(f.doubts, source, cause)
	return f.Everything()
}
