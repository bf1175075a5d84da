package manifest

import "k8s.io/apimachinery/pkg/runtime/schema"

// Kinds that have rules of their own.
var (
	CRD = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	Job = schema.GroupKind{Group: "batch", Kind: "Job"}
	Pod = schema.GroupKind{Kind: "Pod"}
)

// sharedKinds are never owned by one release, because deleting one also deletes other people's objects.
var sharedKinds = map[schema.GroupKind]bool{CRD: true, {Kind: "Namespace"}: true}

var volumeKinds = map[schema.GroupKind]bool{{Kind: "PersistentVolumeClaim"}: true, {Kind: "PersistentVolume"}: true}

// Shared reports whether two versions of a chart may both render an object of the kind.
func Shared(kind schema.GroupKind) bool {
	return sharedKinds[kind]
}

// Kept reports whether objects of the kind outlive their chart.
func Kept(kind schema.GroupKind) bool {
	return sharedKinds[kind] || volumeKinds[kind]
}
