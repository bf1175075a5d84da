# Fields by path, as name:type, name?:type if optional, and name=value for an allowed value.
Release/v1alpha1: ["apiVersion?:string", "kind?:string", metadata:object, spec:object, "status?:object"]
Release/v1alpha1 columns: [Age, Clusters, Components, InUse, Kubernetes version, Ready, Reason, Release notes, State]
Release/v1alpha1 names: [Cluster, common, giantswarm, releases.release.giantswarm.io]
Release/v1alpha1.spec: [apps:array, components:array, date:string, "endOfLifeDate?:string", "jobs?:array",
  "notice?:string", state:string]
"Release/v1alpha1.spec.apps[]": ["catalog?:string", "componentVersion?:string", "dependsOn?:array", name:string,
  version:string]
"Release/v1alpha1.spec.components[]": ["catalog?:string", "dependsOn?:array", name:string, "reference?:string",
  "releaseOperatorDeploy?:boolean", "values?:object", version:string]
"Release/v1alpha1.spec.jobs[]": ["args?:array", "backoffLimit?:integer", "command?:array", "env?:array",
  gate=PostDeploy, gate=PreDeploy, "gate?:string", image:string, name:string, "ports?:array", "resources?:object",
  "runAsUser?:integer", "serviceAccountName?:string", "timeout?:string"]
"Release/v1alpha1.spec.jobs[].env[]": [name:string, "value?:string", "valueFrom?:object"]
"Release/v1alpha1.spec.jobs[].env[].valueFrom": ["configMapKeyRef?:object", "secretKeyRef?:object"]
"Release/v1alpha1.spec.jobs[].env[].valueFrom.configMapKeyRef": [key:string, name:string, "optional?:boolean"]
"Release/v1alpha1.spec.jobs[].env[].valueFrom.secretKeyRef": [key:string, name:string, "optional?:boolean"]
"Release/v1alpha1.spec.jobs[].ports[]": [name:string, port:integer, protocol=SCTP, protocol=TCP, protocol=UDP,
  "protocol?:string"]
"Release/v1alpha1.spec.jobs[].resources": ["limits?:object", "requests?:object"]
Release/v1alpha1.status: ["components?:array", "componentsReady?:string", "conditions?:array", "inUse?:boolean",
  "observedGeneration?:integer", "ready?:boolean", "reason?:string", "usage?:object"]
"Release/v1alpha1.status.components[]": ["adopted?:boolean", "message?:string", name:string, "object?:string",
  "reason?:string", state:string, version:string, "workloads?:array"]
"Release/v1alpha1.status.components[].workloads[]": [kind:string, "message?:string", name:string, "namespace?:string",
  state:string]
"Release/v1alpha1.status.conditions[]": [lastTransitionTime:string, message:string, "observedGeneration?:integer",
  reason:string, status:string, status=False, status=True, status=Unknown, type:string]
Release/v1alpha1.status.usage: [clusters:integer, "holders?:array", "unusedSince?:string"]
"Release/v1alpha1.status.usage.holders[]": [kind:string, name:string, "namespace?:string", reason:string]
ReleaseBatch/v1alpha1: ["apiVersion?:string", "kind?:string", "metadata?:object", spec:object, "status?:object"]
ReleaseBatch/v1alpha1 columns: [Age, Failed, Job, Message, Phase, Reason, Release, Running, Runs, Succeeded]
ReleaseBatch/v1alpha1 names: [Cluster, giantswarm, releasebatches.release.giantswarm.io]
ReleaseBatch/v1alpha1.spec: ["forEachCluster?:object", job:string, "parallelism?:integer", release:string,
  "runs?:array", "stop?:boolean", "ttlSecondsAfterFinished?:integer"]
ReleaseBatch/v1alpha1.spec.forEachCluster: ["matchExpressions?:array", "matchLabels?:object"]
"ReleaseBatch/v1alpha1.spec.forEachCluster.matchExpressions[]": [key:string, operator:string, "values?:array"]
"ReleaseBatch/v1alpha1.spec.runs[]": ["args?:array", "env?:array", name:string, "stop?:boolean"]
"ReleaseBatch/v1alpha1.spec.runs[].env[]": [name:string, "value?:string"]
ReleaseBatch/v1alpha1.status: ["completionTime?:string", "conditions?:array", "failed?:integer", "message?:string",
  "observedGeneration?:integer", "phase?:string", "reason?:string", "running?:integer", "runs?:array",
  "startTime?:string", "succeeded?:integer", "total?:integer", "waiting?:integer"]
"ReleaseBatch/v1alpha1.status.conditions[]": [lastTransitionTime:string, message:string, "observedGeneration?:integer",
  reason:string, status:string, status=False, status=True, status=Unknown, type:string]
"ReleaseBatch/v1alpha1.status.runs[]": ["completionTime?:string", "exitCode?:integer", "message?:string", name:string,
  "object?:string", phase:string, "reason?:string", "startTime?:string"]
