package v1alpha1

// The comments in this file and in annotations.go become docs/reference/reasons.md.

// # Releases
//
// A Release has these conditions. Reconciling and Stalled are for kstatus, and with it for Flux and `helm --wait`. A
// dormant release that is not ready has neither, and no Ready, because GitOps tools would wait for ever.
const (
	ConditionReady        = "Ready"        // Every deployed component is ready, and every gate has passed.
	ConditionInUse        = "InUse"        // Something holds the release.
	ConditionHealthy      = "Healthy"      // The workloads of its components have all their pods ready.
	ConditionSupported    = "Supported"    // Its end of life has not come.
	ConditionReconciling  = "Reconciling"  // It is not ready yet.
	ConditionStalled      = "Stalled"      // Something has failed.
	ConditionWriteRefused = "WriteRefused" // The API server refuses one of the operator's writes.
)

// InUse has one of these reasons.
const (
	ReasonHeld             = "Held"
	ReasonNoHolders        = "NoHolders"
	ReasonDeletionBlocked  = "DeletionBlocked"  // The release is deleted, and waits for its holders.
	ReasonSourceUnreadable = "SourceUnreadable" // A source is in doubt. Whatever depends on it waits with this reason too.
)

// Healthy has one of these, or ComponentsUnreadable.
const (
	ReasonWorkloadsReady      = "WorkloadsReady"
	ReasonWorkloadProgressing = "WorkloadProgressing"
	ReasonWorkloadFailed      = "WorkloadFailed" // A workload is gone, or past its progress deadline.
	ReasonWorkloadsUnreadable = "WorkloadsUnreadable"
	ReasonNotDeployed         = "NotDeployed"
)

// Supported has one of the first three, and WriteRefused one of the last two.
const (
	ReasonSupported      = "Supported"
	ReasonEndOfLife      = "EndOfLife"
	ReasonInvalidDate    = "InvalidDate"
	ReasonRequestRefused = "RequestRefused"
	ReasonStatusTooLarge = "StatusTooLarge"
)

// # Components
//
// A release's Ready condition has the reason of its worst component. The helm back end adds ChartPullFailed,
// InstallFailed, UpgradeFailed and UninstallFailed.
const (
	ReasonComponentsReady      = "ComponentsReady"
	ReasonComponentPending     = "ComponentPending"
	ReasonComponentProgressing = "ComponentProgressing"
	ReasonComponentFailed      = "ComponentFailed"      // The back end reports a failure, which the message quotes.
	ReasonComponentTerminating = "ComponentTerminating" // Its previous object is still being deleted.
	ReasonComponentPaused      = "ComponentPaused"      // It is paused, and does not run as asked.
	ReasonComponentsUnreadable = "ComponentsUnreadable" // The back end's objects cannot be read, or lack their CRD.
	ReasonDeliveryFailed       = "DeliveryFailed"       // A request has failed, as for a permission or a quota, and is retried.
	ReasonReferenceConflict    = "ReferenceConflict"    // Another release runs it differently.
	ReasonVersionConflict      = "VersionConflict"      // The singleton cannot run at a version that the release tolerates.
	ReasonRolledBack           = "RolledBack"           // The change has failed, and is not tried again.
	ReasonObjectConflict       = "ObjectConflict"       // Somebody else owns one of the chart's objects.
	ReasonOwnershipConflict    = "OwnershipConflict"    // Somebody else manages its object or Helm release.
	ReasonMoveRefused          = "MoveRefused"          // It already runs in another place.
	ReasonClusterClassInUse    = "ClusterClassInUse"    // Its upgrade might change a ClusterClass in use.
	ReasonDataAtRisk           = "DataAtRisk"           // Its upgrade or removal might lose data, and waits.
	ReasonUpdatesBlocked       = "UpdatesBlocked"       // It is ready, but the app platform cannot update it.
	ReasonValuesNotFound       = "ValuesNotFound"       // An object or key with its values is missing. What runs stays.
	ReasonUnsupported          = "Unsupported"          // The back end cannot do what it asks for. What runs stays.
	ReasonInvalidComponent     = "InvalidComponent"     // Its entry has a mistake.
	ReasonDormant              = "Dormant"              // The release is dormant or paused, and starts nothing.
	ReasonDependencyCycle      = "DependencyCycle"
	ReasonDependencyNotFound   = "DependencyNotFound"
	ReasonDependencyNotReady   = "DependencyNotReady"
	ReasonGatePending          = "GatePending"
	ReasonGateFailed           = "GateFailed"
)

// # Holders
//
// These say why an object holds a release. Giant Swarm's older clusters name the version of their aws-operator,
// azure-operator or kvm-operator in a label such as `aws-operator.giantswarm.io/version`.
const (
	HolderReleaseLabel     = "ReleaseLabel"     // The cluster's release label names it.
	HolderUpgradeHold      = "UpgradeHold"      // The cluster left it, or ended its upgrade, within the upgrade hold.
	HolderUpgrading        = "Upgrading"        // The cluster left earlier, and is still upgrading.
	HolderTargetNotReady   = "TargetNotReady"   // The cluster left earlier, and has no ready release.
	HolderScheduledUpgrade = "ScheduledUpgrade" // The cluster names it in `alpha.giantswarm.io/update-schedule-target-release`.
	HolderClusterNotFound  = "ClusterNotFound"  // A binding without a cluster names it.
	HolderOperatorVersion  = "OperatorVersion"  // The cluster names its operator at the version that the release lists.
	HolderDrainingPod      = "DrainingPod"      // A KVM node's pod names that version, and needs it to be drained.
	HolderUnfinishedBatch  = "UnfinishedBatch"  // A batch runs one of its jobs.
	HolderRollout          = "Rollout"          // A rollout moves clusters to, through or from it.
)

// # Events
//
// Events about a component are on its object, and those of cluster-scoped kinds are in the namespace default. Most
// repeat a reason from this page, and these are the others.
const (
	EventReady                = "Ready"
	EventNotReady             = "NotReady"
	EventComponentMissing     = "ComponentMissing"
	EventUnneeded             = "Unneeded"
	EventAwaitingApproval     = "AwaitingApproval"
	EventReleaseMissing       = "ReleaseMissing"
	EventKept                 = "Kept"
	EventWriteRefused         = "WriteRefused"
	EventCollected            = "Collected"
	EventCollectFailed        = "CollectFailed"
	EventUninstallUnconfirmed = "UninstallUnconfirmed"
	EventAdopted              = "Adopted"
	EventHandedOver           = "HandedOver"
	EventDriftCorrected       = "DriftCorrected"
)

// # Bindings
//
// The condition UpToDate has one of these reasons, ReleaseNotFound, or the most pressing reason of the cluster's apps.
const (
	ReasonUpToDate         = "UpToDate"         // The cluster runs its release's Kubernetes, topology and apps.
	ReasonUpgrading        = "Upgrading"        // It is on its way there.
	ReasonTargetNotReady   = "TargetNotReady"   // It holds an older revision until its release works.
	ReasonVersionMismatch  = "VersionMismatch"  // It runs another Kubernetes than its label says, outside an upgrade.
	ReasonRevisionOutdated = "RevisionOutdated" // It lacks an edit of its release, which a rollout brings.
	ReasonVersionUnknown   = "VersionUnknown"   // It shows no version, or its release lists none, so its label counts.
	ReasonNoReleaseLabel   = "NoReleaseLabel"
	ReasonDetached         = "Detached"
	ReasonClusterNotFound  = "ClusterNotFound"
)

// # Apps
//
// An app that is ready at its version or a higher one has no reason. Any other has one of these, or UpgradeFailed,
// WorkloadFailed, OwnershipConflict, MoveRefused, DataAtRisk, ValuesNotFound or DeliveryFailed.
const (
	ReasonAppNotSeen     = "NotSeen"      // No HelmRelease or App shows it, which is no fault.
	ReasonAppOutdated    = "AppOutdated"  // Something else installs it, at a lower version.
	ReasonAppFailed      = "AppFailed"    // Helm has failed, or its chart or values are missing.
	ReasonAppDropped     = "AppDropped"   // The release no longer gives the cluster this app, which runs on.
	ReasonAppSuspended   = "AppSuspended" // Somebody has suspended its HelmRelease.
	ReasonInvalidApp     = "InvalidApp"   // Its entry has a mistake, or a placeholder has no value.
	ReasonImagePinned    = "ImagePinned"  // Its adopted values would keep the old image, or cannot be checked for that.
	ReasonAppWaiting     = "Waiting"
	ReasonAppProgressing = "Progressing"
)

// With these, or with ClusterPaused or ClusterTerminating, none of a cluster's apps changes.
const (
	ReasonKubeconfigRefused  = "KubeconfigRefused"  // Its kubeconfig is not valid, runs a program or reads a file.
	ReasonClusterUnreachable = "ClusterUnreachable" // Its API server does not answer, or refuses the credentials.
	ReasonLabelNotFollowed   = "LabelNotFollowed"   // Its label is not one hop ahead.
	ReasonRevisionMissing    = "RevisionMissing"    // The revision that it was given is lost.
	ReasonKubeconfigNotFound = "KubeconfigNotFound"
	ReasonFluxMissing        = "FluxMissing"
)

// # Rollouts
//
// A rollout, like a batch, has Reconciling and Stalled for kstatus, and these conditions.
const (
	ConditionFinished = "Finished" // It has ended, well or not.
	ConditionComplete = "Complete" // It has succeeded.
	ConditionFailed   = "Failed"   // It has ended otherwise.
)

// A rollout has one of these reasons, or ReleaseNotFound, NoClusters or RequestFailed. With TooManyFailures,
// InvalidTimeZone, InvalidSelector, JobNotFound or Reverted it is halted.
const (
	ReasonAwaitingChange     = "AwaitingChange"   // Somebody else must write a cluster's change.
	ReasonReleaseNotReady    = "ReleaseNotReady"  // The target is deprecated, or a release on the path is not ready.
	ReasonReleaseChanged     = "ReleaseChanged"   // The next cluster would get an edit that no canary has.
	ReasonNoHealthyCluster   = "NoHealthyCluster" // An earlier wave has no healthy cluster left.
	ReasonRestoring          = "Restoring"        // It waits for the rest of a restore, as a singleton does.
	ReasonTooManyFailures    = "TooManyFailures"  // A wave has passed its `maxFailures`.
	ReasonClustersLeft       = "ClustersLeft"     // It has ended with clusters that failed or were not reached.
	ReasonClustersInProgress = "ClustersInProgress"
	ReasonAwaitingApproval   = "AwaitingApproval"
	ReasonSoaking            = "Soaking"
	ReasonOutsideWindow      = "OutsideWindow"
	ReasonFrozen             = "Frozen"
	ReasonClustersBlocked    = "ClustersBlocked"
	ReasonPaused             = "Paused"
	ReasonDeleting           = "Deleting"
	ReasonInvalidTimeZone    = "InvalidTimeZone"
	ReasonClustersDone       = "ClustersDone"
)

// A cluster is blocked for these reasons.
const (
	ReasonClusterPaused      = "ClusterPaused"
	ReasonClusterTerminating = "ClusterTerminating"
	ReasonClusterBusy        = "ClusterBusy"
	ReasonClusterUnhealthy   = "ClusterUnhealthy"
	ReasonOtherRollout       = "OtherRollout"
	ReasonNoPath             = "NoPath"
	ReasonNoWave             = "NoWave"
	ReasonPreflightFailed    = "PreflightFailed"
)

// It fails for these, or with ClusterUnhealthy once it is on the release.
const (
	ReasonChangeRefused = "ChangeRefused" // The change could not be written.
	ReasonReverted      = "Reverted"      // Another tool has undone the change.
	ReasonCheckFailed   = "CheckFailed"
	ReasonUpgradeFailed = "UpgradeFailed"
	ReasonTimedOut      = "TimedOut"
)

// One that is done may have this reason.
const (
	ReasonLeftEarly = "LeftEarly" // It went on to a higher release before it had soaked, so it is no canary while it stays there.
)

// # Batches
//
// A batch has one of these reasons, GatePending, or that of a run.
const (
	ReasonTooLarge        = "TooLarge"      // It has over 1,000 clusters, or its spec (384 KiB) or its record does not fit.
	ReasonRequestFailed   = "RequestFailed" // The API server has refused a request, which is retried.
	ReasonSuspended       = "Suspended"     // Its parallelism is 0.
	ReasonNoClusters      = "NoClusters"    // No cluster has matched, which counts as success.
	ReasonReleaseNotFound = "ReleaseNotFound"
	ReasonJobNotFound     = "JobNotFound"
	ReasonInvalidSelector = "InvalidSelector"
	ReasonJobsUnreadable  = "JobsUnreadable"
	ReasonReadingClusters = "ReadingClusters"
	ReasonRunsInProgress  = "RunsInProgress"
	ReasonRunsSucceeded   = "RunsSucceeded"
	ReasonRunsFailed      = "RunsFailed"
)

// A run has one of these.
const (
	ReasonImagePullFailed  = "ImagePullFailed" // The run fails at its timeout, or after ten minutes if it has none.
	ReasonPodPending       = "PodPending"      // Its pod cannot be created or started. It waits until its timeout.
	ReasonJobFailed        = "JobFailed"       // Its pod was evicted or deleted.
	ReasonInvalidRun       = "InvalidRun"      // Its input could make the job run other code.
	ReasonOutcomeLost      = "OutcomeLost"     // Its Job or the batch's record has gone.
	ReasonNonZeroExit      = "NonZeroExit"
	ReasonDeadlineExceeded = "DeadlineExceeded"
	ReasonStopped          = "Stopped"
)
