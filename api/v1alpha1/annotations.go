package v1alpha1

// # Annotations
//
// You set these annotations. A name without a prefix has `release-operator.giantswarm.io/`, and lists are separated by
// commas. If Flux manages the object, give kubectl `--field-manager=flux-client-side-apply`, or the next sync undoes it.
const (
	// AnnotationOperatorPaused, set to "true", makes this operator leave the object alone.
	AnnotationOperatorPaused = "release-operator.giantswarm.io/paused"
	// AnnotationPaused also stops app-operator and the other operators that use operatorkit.
	AnnotationPaused = "operatorkit.giantswarm.io/paused"
	// AnnotationClusterAPIPaused pauses this operator too.
	AnnotationClusterAPIPaused = "cluster.x-k8s.io/paused"
	// AnnotationReconcileDeprecated, with any value, keeps an unused deprecated Release live.
	AnnotationReconcileDeprecated = "release-operator.giantswarm.io/reconcile-deprecated"
	// AnnotationForceDelete, set to "true", lets a deleted Release go although it is in use.
	AnnotationForceDelete = "release-operator.giantswarm.io/force-delete"
	// AnnotationReleaseNotes is the address of a Release's notes.
	AnnotationReleaseNotes = "giantswarm.io/release-notes"
	// AnnotationRetryGates runs a Release's failed gates again, once for each new value.
	AnnotationRetryGates = "release-operator.giantswarm.io/retry-gates"
	// AnnotationRetry has a rollout try its failed and unreached clusters again, once for each new value.
	AnnotationRetry = "release-operator.giantswarm.io/retry"
	// AnnotationCollect, set to "approved" on a component's object or an app's HelmRelease, approves its removal.
	AnnotationCollect = "release-operator.giantswarm.io/collect"
	// AnnotationAcceptRisk, on a component's object, approves the change whose ID is in its annotation `risk`. On a
	// Cluster it lists, as APP=VERSION, the upgrades that may go ahead although they could delete data.
	AnnotationAcceptRisk = "release-operator.giantswarm.io/accept-risk"
	// AnnotationAllowDowngrade, on a singleton's object, names a version that it may go back to.
	AnnotationAllowDowngrade = "release-operator.giantswarm.io/allow-downgrade"
	// AnnotationDetached, set to "true" on a cluster without a release label, ends its holds.
	AnnotationDetached = "release-operator.giantswarm.io/detached"
	// AnnotationFollow, on a Cluster, names a release that its apps may follow although it is not one hop ahead.
	AnnotationFollow = "release-operator.giantswarm.io/follow"
	// AnnotationAdopt, on a Cluster, lists apps to take over although another program installed them, or their version
	// is not in the catalog.
	AnnotationAdopt = "release-operator.giantswarm.io/adopt"
	// AnnotationKeepImages, on a Cluster, lists apps to upgrade although their adopted values may set an image's tag or digest.
	AnnotationKeepImages = "release-operator.giantswarm.io/keep-images"
)

// CollectApproved is the value of AnnotationCollect that approves.
const CollectApproved = "approved"

// Paused reports whether the annotations pause the object that carries them.
func Paused(annotations map[string]string) bool {
	return annotations[AnnotationOperatorPaused] == "true" ||
		annotations[AnnotationPaused] == "true" || annotations[AnnotationClusterAPIPaused] == "true"
}
