apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  labels:
    release.giantswarm.io/version: 7.0.0
  name: lost
  namespace: platform
spec:
  paused: false
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  labels:
    release.giantswarm.io/version: 2.0.0
  name: moved
  namespace: platform
spec:
  paused: false
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  labels:
    release.giantswarm.io/version: 2.0.0
  name: steady
  namespace: platform
spec:
  paused: false
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  labels:
    release.giantswarm.io/version: 1.1.0
  name: stuck
  namespace: platform
spec:
  paused: false
---
apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata:
  finalizers:
  - operatorkit.giantswarm.io/release-operator-release
  name: v0.9.0
spec:
  apps: []
  components:
  - catalog: control-plane-catalog
    name: legacy
    releaseOperatorDeploy: true
    version: 1.0.0
  date: "2020-01-01T00:00:00Z"
  state: deprecated
status:
  components:
  - name: legacy
    object: legacy-1.0.0
    state: Ready
    version: 1.0.0
  componentsReady: 1/1
  conditions:
  - lastTransitionTime: "2026-12-25T10:38:17Z"
    message: 1 of 1 components are ready
    observedGeneration: 2
    reason: ComponentsReady
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:38:16Z"
    message: nothing holds the release
    observedGeneration: 2
    reason: NoHolders
    status: "False"
    type: InUse
  - lastTransitionTime: "2026-12-25T10:38:17Z"
    message: 0 of 0 workloads are ready
    observedGeneration: 2
    reason: WorkloadsReady
    status: "True"
    type: Healthy
  - lastTransitionTime: "2026-12-25T10:38:16Z"
    message: no end of life is set
    observedGeneration: 2
    reason: Supported
    status: "True"
    type: Supported
  inUse: false
  observedGeneration: 2
  ready: true
  reason: ComponentsReady
  usage:
    clusters: 0
    unusedSince: "2026-12-25T10:38:16Z"
---
apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata:
  annotations:
    release-operator.giantswarm.io/tenants: '{"release":"v1.0.0","left":"mN5g7WsuR50="}'
  finalizers:
  - operatorkit.giantswarm.io/release-operator-release
  name: v1.0.0
spec:
  apps:
  - catalog: default
    name: dns
    version: 1.0.0
  components:
  - catalog: control-plane-catalog
    name: kubernetes
    version: 1.33.0
  - catalog: control-plane-catalog
    name: store
    releaseOperatorDeploy: true
    version: 1.0.0
  - catalog: control-plane-catalog
    dependsOn:
    - store
    name: api
    releaseOperatorDeploy: true
    version: 1.0.0
  date: "2020-01-01T00:00:00Z"
  state: deprecated
status:
  components:
  - name: store
    object: store-1.0.0
    state: Ready
    version: 1.0.0
  - name: api
    object: api-1.0.0
    state: Ready
    version: 1.0.0
  componentsReady: 2/2
  conditions:
  - lastTransitionTime: "2026-12-25T10:38:17Z"
    message: 2 of 2 components are ready
    observedGeneration: 1
    reason: ComponentsReady
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:38:16Z"
    message: held by Cluster platform/moved
    observedGeneration: 1
    reason: Held
    status: "True"
    type: InUse
  - lastTransitionTime: "2026-12-25T10:38:17Z"
    message: 0 of 0 workloads are ready
    observedGeneration: 1
    reason: WorkloadsReady
    status: "True"
    type: Healthy
  - lastTransitionTime: "2026-12-25T10:38:16Z"
    message: no end of life is set
    observedGeneration: 1
    reason: Supported
    status: "True"
    type: Supported
  inUse: true
  observedGeneration: 1
  ready: true
  reason: ComponentsReady
  usage:
    clusters: 1
    holders:
    - kind: Cluster
      name: moved
      namespace: platform
      reason: UpgradeHold
---
apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata:
  annotations:
    release-operator.giantswarm.io/tenants: '{"release":"v1.1.0","on":"Q/CnUA=="}'
  deletionTimestamp: "2026-12-25T10:38:20Z"
  finalizers:
  - operatorkit.giantswarm.io/release-operator-release
  name: v1.1.0
spec:
  apps: []
  components:
  - catalog: control-plane-catalog
    name: store
    releaseOperatorDeploy: true
    version: 1.0.0
  date: "2020-01-01T00:00:00Z"
  endOfLifeDate: "2021-01-01T00:00:00Z"
  notice: Move to v2.0.0.
  state: deprecated
status:
  components:
  - name: store
    object: store-1.0.0
    state: Ready
    version: 1.0.0
  componentsReady: 1/1
  conditions:
  - lastTransitionTime: "2026-12-25T10:38:21Z"
    message: 1 of 1 components are ready
    observedGeneration: 2
    reason: ComponentsReady
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:38:21Z"
    message: held by Cluster platform/stuck; it is deleted once nothing holds it,
      or when annotated release-operator.giantswarm.io/force-delete=true
    observedGeneration: 2
    reason: DeletionBlocked
    status: "True"
    type: InUse
  - lastTransitionTime: "2026-12-25T10:38:21Z"
    message: 0 of 0 workloads are ready
    observedGeneration: 2
    reason: WorkloadsReady
    status: "True"
    type: Healthy
  - lastTransitionTime: "2026-12-25T10:38:21Z"
    message: support ended at 2021-01-01T00:00:00Z
    observedGeneration: 2
    reason: EndOfLife
    status: "False"
    type: Supported
  inUse: true
  observedGeneration: 2
  ready: true
  reason: ComponentsReady
  usage:
    clusters: 1
    holders:
    - kind: Cluster
      name: stuck
      namespace: platform
      reason: ReleaseLabel
---
apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata:
  annotations:
    release-operator.giantswarm.io/gates: '{"release":"v2.0.0","generation":1,"gates":[{"definition":"09f4651b625c8230","attempt":1,"job":"migrate","gate":"PreDeploy","batch":"aecbd9796cad837b","outcome":"Succeeded"},{"definition":"de4e827bb11cae36","attempt":1,"job":"smoke","gate":"PostDeploy","batch":"0b41e520d5f09a8d","outcome":"Succeeded"}]}'
    release-operator.giantswarm.io/tenants: '{"release":"v2.0.0","on":"DYTzjpjeYO0="}'
  finalizers:
  - operatorkit.giantswarm.io/release-operator-release
  name: v2.0.0
spec:
  apps:
  - catalog: default
    componentVersion: 1.11.0
    name: dns
    version: 1.1.0
  components:
  - catalog: control-plane-catalog
    name: kubernetes
    version: 1.34.0
  - catalog: control-plane-catalog
    name: store
    releaseOperatorDeploy: true
    version: 1.0.0
  - catalog: control-plane-catalog
    dependsOn:
    - store
    name: api
    releaseOperatorDeploy: true
    values:
      replicas: 2
    version: 2.0.0
  date: "2020-01-01T00:00:00Z"
  jobs:
  - args:
    - up
    backoffLimit: 1
    command:
    - /migrate
    env:
    - name: MODE
      value: a<b
    - name: TOKEN
      valueFrom:
        secretKeyRef:
          key: token
          name: db
    gate: PreDeploy
    image: example/migrate:2
    name: migrate
    ports:
    - name: http
      port: 80
    resources:
      limits:
        memory: 64Mi
    runAsUser: 1000
    serviceAccountName: default
    timeout: 15m
  - gate: PostDeploy
    image: example/smoke:1
    name: smoke
  - image: example/probe:1
    name: probe
    ports:
    - name: http
      port: 80
  state: active
status:
  components:
  - name: store
    object: store-1.0.0
    state: Ready
    version: 1.0.0
  - name: api
    object: api-2.0.0
    state: Ready
    version: 2.0.0
    workloads:
    - kind: Deployment
      message: not all of its pods are up to date and ready
      name: api-2-0-0
      namespace: platform
      state: Progressing
  componentsReady: 2/2
  conditions:
  - lastTransitionTime: "2026-12-25T10:38:20Z"
    message: 2 of 2 components are ready
    observedGeneration: 1
    reason: ComponentsReady
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:38:17Z"
    message: held by Cluster platform/moved, Cluster platform/steady, ReleaseBatch
      half-done
    observedGeneration: 1
    reason: Held
    status: "True"
    type: InUse
  - lastTransitionTime: "2026-12-25T10:38:20Z"
    message: 'Deployment platform/api-2-0-0: not all of its pods are up to date and
      ready'
    observedGeneration: 1
    reason: WorkloadProgressing
    status: "False"
    type: Healthy
  - lastTransitionTime: "2026-12-25T10:38:17Z"
    message: no end of life is set
    observedGeneration: 1
    reason: Supported
    status: "True"
    type: Supported
  inUse: true
  observedGeneration: 1
  ready: true
  reason: ComponentsReady
  usage:
    clusters: 2
    holders:
    - kind: Cluster
      name: moved
      namespace: platform
      reason: ReleaseLabel
    - kind: Cluster
      name: steady
      namespace: platform
      reason: ReleaseLabel
    - kind: ReleaseBatch
      name: half-done
      reason: UnfinishedBatch
---
apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata:
  annotations:
    release-operator.giantswarm.io/gates: '{"release":"v3.0.0","generation":1,"gates":[{"definition":"1afe874fc98de52d","attempt":1,"job":"migrate","gate":"PreDeploy","batch":"a0afdfd946559459","outcome":"Failed","message":"exit
      code 3: Error"}]}'
  finalizers:
  - operatorkit.giantswarm.io/release-operator-release
  name: v3.0.0
spec:
  apps: []
  components:
  - catalog: control-plane-catalog
    name: api
    releaseOperatorDeploy: true
    version: 3.0.0
  date: "2020-01-01T00:00:00Z"
  jobs:
  - env:
    - name: STANDIN_OUTCOME
      value: "3"
    gate: PreDeploy
    image: example/migrate:3
    name: migrate
  state: active
status:
  components:
  - message: 'the PreDeploy job migrate (ReleaseBatch v3.0.0-migrate-18136e4d) failed:
      exit code 3: Error; to run it again, change the job or annotate the release
      release-operator.giantswarm.io/retry-gates with a new value'
    name: api
    object: api-3.0.0
    reason: GateFailed
    state: Pending
    version: 3.0.0
  componentsReady: 0/1
  conditions:
  - lastTransitionTime: "2026-12-25T10:38:21Z"
    message: 'the PreDeploy job migrate (ReleaseBatch v3.0.0-migrate-18136e4d) failed:
      exit code 3: Error; to run it again, change the job or annotate the release
      release-operator.giantswarm.io/retry-gates with a new value'
    observedGeneration: 1
    reason: GateFailed
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:38:22Z"
    message: 'the PreDeploy job migrate (ReleaseBatch v3.0.0-migrate-18136e4d) failed:
      exit code 3: Error; to run it again, change the job or annotate the release
      release-operator.giantswarm.io/retry-gates with a new value'
    observedGeneration: 1
    reason: GateFailed
    status: "True"
    type: Stalled
  - lastTransitionTime: "2026-12-25T10:38:21Z"
    message: nothing holds the release
    observedGeneration: 1
    reason: NoHolders
    status: "False"
    type: InUse
  - lastTransitionTime: "2026-12-25T10:38:21Z"
    message: not every component is deployed
    observedGeneration: 1
    reason: NotDeployed
    status: Unknown
    type: Healthy
  - lastTransitionTime: "2026-12-25T10:38:21Z"
    message: no end of life is set
    observedGeneration: 1
    reason: Supported
    status: "True"
    type: Supported
  inUse: false
  observedGeneration: 1
  ready: false
  reason: GateFailed
  usage:
    clusters: 0
    unusedSince: "2026-12-25T10:38:21Z"
---
apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata:
  finalizers:
  - operatorkit.giantswarm.io/release-operator-release
  name: v4.0.0
spec:
  apps: []
  components:
  - catalog: control-plane-catalog
    name: store
    reference: 1.0.0-patched
    releaseOperatorDeploy: true
    version: 1.0.0
  date: "2020-01-01T00:00:00Z"
  state: active
status:
  components:
  - message: wants store 1.0.0-patched from control-plane-catalog, but release v2.0.0
      holds it at store 1.0.0 from control-plane-catalog
    name: store
    object: store-1.0.0
    reason: ReferenceConflict
    state: Failed
    version: 1.0.0
  componentsReady: 0/1
  conditions:
  - lastTransitionTime: "2026-12-25T10:38:22Z"
    message: 'store-1.0.0: wants store 1.0.0-patched from control-plane-catalog, but
      release v2.0.0 holds it at store 1.0.0 from control-plane-catalog'
    observedGeneration: 1
    reason: ReferenceConflict
    status: "False"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:38:22Z"
    message: 'store-1.0.0: wants store 1.0.0-patched from control-plane-catalog, but
      release v2.0.0 holds it at store 1.0.0 from control-plane-catalog'
    observedGeneration: 1
    reason: ReferenceConflict
    status: "True"
    type: Stalled
  - lastTransitionTime: "2026-12-25T10:38:22Z"
    message: nothing holds the release
    observedGeneration: 1
    reason: NoHolders
    status: "False"
    type: InUse
  - lastTransitionTime: "2026-12-25T10:38:22Z"
    message: not every component is deployed
    observedGeneration: 1
    reason: NotDeployed
    status: Unknown
    type: Healthy
  - lastTransitionTime: "2026-12-25T10:38:22Z"
    message: no end of life is set
    observedGeneration: 1
    reason: Supported
    status: "True"
    type: Supported
  inUse: false
  observedGeneration: 1
  ready: false
  reason: ReferenceConflict
  usage:
    clusters: 0
    unusedSince: "2026-12-25T10:38:22Z"
---
apiVersion: release.giantswarm.io/v1alpha1
kind: ReleaseBatch
metadata:
  annotations:
    release-operator.giantswarm.io/record: '{"of":"52016f2d7b9ce31e","id":"6032a3e113a5dab3","began":1798195102,"ended":1798195104,"clusters":["platform/moved","platform/steady"],"runs":[{"s":"s","b":1798195103,"e":1798195103},{"s":"s","b":1798195103,"e":1798195104}]}'
  name: finished
spec:
  forEachCluster: {}
  job: probe
  parallelism: 2
  release: v2.0.0
status:
  completionTime: "2026-12-25T10:38:24Z"
  conditions:
  - lastTransitionTime: "2026-12-25T10:38:24Z"
    message: 2 of 2 runs succeeded
    observedGeneration: 1
    reason: RunsSucceeded
    status: "True"
    type: Finished
  - lastTransitionTime: "2026-12-25T10:38:24Z"
    message: 2 of 2 runs succeeded
    observedGeneration: 1
    reason: RunsSucceeded
    status: "True"
    type: Complete
  - lastTransitionTime: "2026-12-25T10:38:22Z"
    message: 2 of 2 runs succeeded
    observedGeneration: 1
    reason: RunsSucceeded
    status: "False"
    type: Failed
  failed: 0
  message: 2 of 2 runs succeeded
  observedGeneration: 1
  phase: Succeeded
  reason: RunsSucceeded
  running: 0
  runs:
  - completionTime: "2026-12-25T10:38:23Z"
    name: platform/moved
    object: finished-platform-moved-0-6032a3e1-xc5f8b7faa6
    phase: Succeeded
    startTime: "2026-12-25T10:38:23Z"
  - completionTime: "2026-12-25T10:38:24Z"
    name: platform/steady
    object: finished-platform-steady-1-6032a3e1-xd914ace1d1
    phase: Succeeded
    startTime: "2026-12-25T10:38:23Z"
  startTime: "2026-12-25T10:38:22Z"
  succeeded: 2
  total: 2
  waiting: 0
---
apiVersion: release.giantswarm.io/v1alpha1
kind: ReleaseBatch
metadata:
  annotations:
    release-operator.giantswarm.io/record: '{"of":"7b40b8a7c682eacd","id":"8ddc52940b74143b","began":1798195104,"runs":[{"s":"s","b":1798195104,"e":1798195105},{"s":"f","b":1798195105,"e":1798195106,"x":3,"c":1},{"s":"i","j":"4874951ebeb0"},{}],"causes":[{"Reason":"NonZeroExit","Message":"exit
      code 3: Error"}]}'
  name: half-done
spec:
  job: probe
  parallelism: 1
  release: v2.0.0
  runs:
  - name: good
  - env:
    - name: STANDIN_OUTCOME
      value: "3"
    name: bad
  - env:
    - name: STANDIN_OUTCOME
      value: Never
    name: slow
  - args:
    - now
    name: last
status:
  conditions:
  - lastTransitionTime: "2026-12-25T10:38:24Z"
    message: 2 of 4 runs have ended
    observedGeneration: 1
    reason: RunsInProgress
    status: "False"
    type: Finished
  - lastTransitionTime: "2026-12-25T10:38:24Z"
    message: 2 of 4 runs have ended
    observedGeneration: 1
    reason: RunsInProgress
    status: "False"
    type: Complete
  - lastTransitionTime: "2026-12-25T10:38:24Z"
    message: 2 of 4 runs have ended
    observedGeneration: 1
    reason: RunsInProgress
    status: "False"
    type: Failed
  - lastTransitionTime: "2026-12-25T10:38:24Z"
    message: 2 of 4 runs have ended
    observedGeneration: 1
    reason: RunsInProgress
    status: "True"
    type: Reconciling
  failed: 1
  message: 2 of 4 runs have ended
  observedGeneration: 1
  phase: Running
  reason: RunsInProgress
  running: 1
  runs:
  - completionTime: "2026-12-25T10:38:25Z"
    name: good
    object: half-done-good-0-8ddc5294-x39ea41eb08
    phase: Succeeded
    startTime: "2026-12-25T10:38:24Z"
  - completionTime: "2026-12-25T10:38:26Z"
    exitCode: 3
    message: 'exit code 3: Error'
    name: bad
    object: half-done-bad-1-8ddc5294-xa3b8207a5d
    phase: Failed
    reason: NonZeroExit
    startTime: "2026-12-25T10:38:25Z"
  - name: slow
    object: half-done-slow-2-8ddc5294-xd1f017e9a1
    phase: Running
    startTime: "2026-12-25T10:38:26Z"
  - name: last
    phase: Waiting
  startTime: "2026-12-25T10:38:24Z"
  succeeded: 1
  total: 4
  waiting: 1
---
apiVersion: release.giantswarm.io/v1alpha1
kind: ReleaseBatch
metadata:
  annotations:
    release-operator.giantswarm.io/blueprint: 0b48a2f1b27b2fcc20af11f2
    release-operator.giantswarm.io/gate-attempt: 09f4651b625c8230/1
    release-operator.giantswarm.io/record: '{"of":"41a094b21b68fee0","id":"aecbd9796cad837b","began":1798195097,"ended":1798195098,"runs":[{"s":"s","b":1798195098,"e":1798195098}]}'
  labels:
    giantswarm.io/managed-by: release-operator
    release-operator.giantswarm.io/gate: PreDeploy
    release-operator.giantswarm.io/job: migrate
    release-operator.giantswarm.io/release: v2.0.0
  name: v2.0.0-migrate-b2d7dfd3
spec:
  job: migrate
  parallelism: 1
  release: v2.0.0
  runs:
  - name: gate
status:
  completionTime: "2026-12-25T10:38:18Z"
  conditions:
  - lastTransitionTime: "2026-12-25T10:38:18Z"
    message: 1 of 1 runs succeeded
    observedGeneration: 1
    reason: RunsSucceeded
    status: "True"
    type: Finished
  - lastTransitionTime: "2026-12-25T10:38:18Z"
    message: 1 of 1 runs succeeded
    observedGeneration: 1
    reason: RunsSucceeded
    status: "True"
    type: Complete
  - lastTransitionTime: "2026-12-25T10:38:17Z"
    message: 1 of 1 runs succeeded
    observedGeneration: 1
    reason: RunsSucceeded
    status: "False"
    type: Failed
  failed: 0
  message: 1 of 1 runs succeeded
  observedGeneration: 1
  phase: Succeeded
  reason: RunsSucceeded
  running: 0
  runs:
  - completionTime: "2026-12-25T10:38:18Z"
    name: gate
    object: v2-0-0-migrate-b2d7dfd3-gate-0-aecbd979-x6d8bc0792a
    phase: Succeeded
    startTime: "2026-12-25T10:38:18Z"
  startTime: "2026-12-25T10:38:17Z"
  succeeded: 1
  total: 1
  waiting: 0
---
apiVersion: release.giantswarm.io/v1alpha1
kind: ReleaseBatch
metadata:
  annotations:
    release-operator.giantswarm.io/blueprint: bcc5f31e6e1b25fbcc3f1dd8
    release-operator.giantswarm.io/gate-attempt: 1afe874fc98de52d/1
    release-operator.giantswarm.io/record: '{"of":"e36de56298cbff3b","id":"a0afdfd946559459","began":1798195101,"ended":1798195102,"runs":[{"s":"f","b":1798195101,"e":1798195102,"x":3,"c":1}],"causes":[{"Reason":"NonZeroExit","Message":"exit
      code 3: Error"}]}'
  labels:
    giantswarm.io/managed-by: release-operator
    release-operator.giantswarm.io/gate: PreDeploy
    release-operator.giantswarm.io/job: migrate
    release-operator.giantswarm.io/release: v3.0.0
  name: v3.0.0-migrate-18136e4d
spec:
  job: migrate
  parallelism: 1
  release: v3.0.0
  runs:
  - name: gate
status:
  completionTime: "2026-12-25T10:38:22Z"
  conditions:
  - lastTransitionTime: "2026-12-25T10:38:22Z"
    message: '1 of 1 runs failed: gate: exit code 3: Error'
    observedGeneration: 1
    reason: RunsFailed
    status: "True"
    type: Finished
  - lastTransitionTime: "2026-12-25T10:38:21Z"
    message: '1 of 1 runs failed: gate: exit code 3: Error'
    observedGeneration: 1
    reason: RunsFailed
    status: "False"
    type: Complete
  - lastTransitionTime: "2026-12-25T10:38:22Z"
    message: '1 of 1 runs failed: gate: exit code 3: Error'
    observedGeneration: 1
    reason: RunsFailed
    status: "True"
    type: Failed
  - lastTransitionTime: "2026-12-25T10:38:22Z"
    message: '1 of 1 runs failed: gate: exit code 3: Error'
    observedGeneration: 1
    reason: RunsFailed
    status: "True"
    type: Stalled
  failed: 1
  message: '1 of 1 runs failed: gate: exit code 3: Error'
  observedGeneration: 1
  phase: Failed
  reason: RunsFailed
  running: 0
  runs:
  - completionTime: "2026-12-25T10:38:22Z"
    exitCode: 3
    message: 'exit code 3: Error'
    name: gate
    object: v3-0-0-migrate-18136e4d-gate-0-a0afdfd9-xa77f765edc
    phase: Failed
    reason: NonZeroExit
    startTime: "2026-12-25T10:38:21Z"
  startTime: "2026-12-25T10:38:21Z"
  succeeded: 0
  total: 1
  waiting: 0
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    release-operator.giantswarm.io/batch: half-done
    release-operator.giantswarm.io/blueprint: ccc66698b2fb3f5504e03f5f
    release-operator.giantswarm.io/run-object: half-done-slow-2-8ddc5294-xd1f017e9a1
  labels:
    giantswarm.io/managed-by: release-operator
    release-operator.giantswarm.io/batch: half-done
    release-operator.giantswarm.io/batch-id: 8ddc52940b74143b
    release-operator.giantswarm.io/job: probe
    release-operator.giantswarm.io/release: v2.0.0
    release-operator.giantswarm.io/run: slow
    release-operator.giantswarm.io/run-index: "2"
    velero.io/exclude-from-backup: "true"
  name: half-done-slow-2-8ddc5294-xd1f017e9a1
  namespace: platform
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: Failed
  suspend: false
  template:
    metadata:
      annotations:
        release-operator.giantswarm.io/batch: half-done
        release-operator.giantswarm.io/run-object: half-done-slow-2-8ddc5294-xd1f017e9a1
      labels:
        batch.kubernetes.io/job-name: half-done-slow-2-8ddc5294-xd1f017e9a1
        giantswarm.io/managed-by: release-operator
        job-name: half-done-slow-2-8ddc5294-xd1f017e9a1
        release-operator.giantswarm.io/batch: half-done
        release-operator.giantswarm.io/batch-id: 8ddc52940b74143b
        release-operator.giantswarm.io/job: probe
        release-operator.giantswarm.io/release: v2.0.0
        release-operator.giantswarm.io/run: slow
        release-operator.giantswarm.io/run-index: "2"
        velero.io/exclude-from-backup: "true"
    spec:
      automountServiceAccountToken: false
      containers:
      - env:
        - name: RELEASE_NAME
          value: v2.0.0
        - name: BATCH_NAME
          value: half-done
        - name: RUN_NAME
          value: slow
        - name: STANDIN_OUTCOME
          value: Never
        image: example/probe:1
        imagePullPolicy: IfNotPresent
        name: job
        ports:
        - containerPort: 80
          name: http
          protocol: TCP
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 30
status:
  active: 1
  conditions:
  - lastProbeTime: "2026-12-25T10:38:26Z"
    lastTransitionTime: "2026-12-25T10:38:26Z"
    message: Job resumed
    reason: JobResumed
    status: "False"
    type: Suspended
  ready: 1
  startTime: "2026-12-25T10:38:26Z"
  terminating: 0
  uncountedTerminatedPods: {}
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    release-operator.giantswarm.io/batch: half-done
    release-operator.giantswarm.io/run-object: half-done-slow-2-8ddc5294-xd1f017e9a1
  finalizers:
  - batch.kubernetes.io/job-tracking
  generateName: half-done-slow-2-8ddc5294-xd1f017e9a1-
  labels:
    batch.kubernetes.io/job-name: half-done-slow-2-8ddc5294-xd1f017e9a1
    giantswarm.io/managed-by: release-operator
    job-name: half-done-slow-2-8ddc5294-xd1f017e9a1
    release-operator.giantswarm.io/batch: half-done
    release-operator.giantswarm.io/batch-id: 8ddc52940b74143b
    release-operator.giantswarm.io/job: probe
    release-operator.giantswarm.io/release: v2.0.0
    release-operator.giantswarm.io/run: slow
    release-operator.giantswarm.io/run-index: "2"
    velero.io/exclude-from-backup: "true"
  name: half-done-slow-2-8ddc5294-xd1f017e9a1-95wh2
  namespace: platform
spec:
  automountServiceAccountToken: false
  containers:
  - env:
    - name: RELEASE_NAME
      value: v2.0.0
    - name: BATCH_NAME
      value: half-done
    - name: RUN_NAME
      value: slow
    - name: STANDIN_OUTCOME
      value: Never
    image: example/probe:1
    imagePullPolicy: IfNotPresent
    name: job
    ports:
    - containerPort: 80
      name: http
      protocol: TCP
    resources: {}
    securityContext:
      allowPrivilegeEscalation: false
      capabilities:
        drop:
        - ALL
    terminationMessagePath: /dev/termination-log
    terminationMessagePolicy: File
  dnsPolicy: ClusterFirst
  enableServiceLinks: false
  nodeName: stand-in
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Never
  schedulerName: default-scheduler
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    seccompProfile:
      type: RuntimeDefault
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-25T10:38:26Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-25T10:38:26Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-12-25T10:38:26Z"
    status: "True"
    type: Ready
  containerStatuses:
  - image: example/probe:1
    imageID: ""
    lastState: {}
    name: job
    ready: true
    restartCount: 0
    started: true
    state:
      running:
        startedAt: "2026-12-25T10:38:26Z"
  phase: Running
  qosClass: BestEffort
  startTime: "2026-12-25T10:38:26Z"
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    release-operator.giantswarm.io/batch: half-done
    release-operator.giantswarm.io/blueprint: d62f7c546c14806a533deba2
    release-operator.giantswarm.io/run-object: half-done-slow-2-8ddc5294-xd1f017e9a1
  labels:
    giantswarm.io/managed-by: release-operator
    release-operator.giantswarm.io/batch: half-done
    release-operator.giantswarm.io/batch-id: 8ddc52940b74143b
    release-operator.giantswarm.io/job: probe
    release-operator.giantswarm.io/release: v2.0.0
    release-operator.giantswarm.io/run: slow
    release-operator.giantswarm.io/run-index: "2"
    velero.io/exclude-from-backup: "true"
  name: half-done-slow-2-8ddc5294-xd1f017e9a1
  namespace: platform
spec:
  clusterIP: 10.96.195.233
  clusterIPs:
  - 10.96.195.233
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 80
  selector:
    batch.kubernetes.io/job-name: half-done-slow-2-8ddc5294-xd1f017e9a1
    release-operator.giantswarm.io/batch-id: 8ddc52940b74143b
    release-operator.giantswarm.io/run-index: "2"
  sessionAffinity: None
  type: ClusterIP
---
apiVersion: application.giantswarm.io/v1alpha1
kind: App
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 815cc3bd011f06d7
    release-operator.giantswarm.io/blueprint: d40a035f2ccf8966da60c0cc
    release-operator.giantswarm.io/depends-on: store-1.0.0
    release-operator.giantswarm.io/used-by: v1.0.0
  labels:
    app-operator.giantswarm.io/version: 0.0.0
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"application.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{},"f:release-operator.giantswarm.io/depends-on":{},"f:release-operator.giantswarm.io/used-by":{}},"f:labels":{"f:app-operator.giantswarm.io/version":{},"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:catalog":{},"f:config":{".":{},"f:configMap":{".":{},"f:name":{},"f:namespace":{}},"f:secret":{".":{},"f:name":{},"f:namespace":{}}},"f:kubeConfig":{".":{},"f:inCluster":{}},"f:name":{},"f:namespace":{},"f:version":{}}}}
  name: api-1.0.0
  namespace: platform
spec:
  catalog: control-plane-catalog
  config:
    configMap:
      name: api-1.0.0-stand-in
      namespace: platform
    secret:
      name: api-1.0.0-stand-in
      namespace: platform
  kubeConfig:
    inCluster: true
  name: api
  namespace: platform
  version: 1.0.0
status:
  appVersion: 1.0.0
  release:
    reason: ""
    status: deployed
  version: 1.0.0
---
apiVersion: application.giantswarm.io/v1alpha1
kind: App
metadata:
  annotations:
    release-operator.giantswarm.io/applied: e9c495e2ea9eef11
    release-operator.giantswarm.io/blueprint: 603356d4d97e91ce5299fe17
    release-operator.giantswarm.io/depends-on: store-1.0.0
    release-operator.giantswarm.io/used-by: v2.0.0
  labels:
    app-operator.giantswarm.io/version: 0.0.0
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"application.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{},"f:release-operator.giantswarm.io/depends-on":{},"f:release-operator.giantswarm.io/used-by":{}},"f:labels":{"f:app-operator.giantswarm.io/version":{},"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:catalog":{},"f:config":{".":{},"f:configMap":{".":{},"f:name":{},"f:namespace":{}},"f:secret":{".":{},"f:name":{},"f:namespace":{}}},"f:kubeConfig":{".":{},"f:inCluster":{}},"f:name":{},"f:namespace":{},"f:userConfig":{".":{},"f:configMap":{".":{},"f:name":{},"f:namespace":{}}},"f:version":{}}}}
  name: api-2.0.0
  namespace: platform
spec:
  catalog: control-plane-catalog
  config:
    configMap:
      name: api-2.0.0-stand-in
      namespace: platform
    secret:
      name: api-2.0.0-stand-in
      namespace: platform
  kubeConfig:
    inCluster: true
  name: api
  namespace: platform
  userConfig:
    configMap:
      name: api-2.0.0-release-values
      namespace: platform
  version: 2.0.0
status:
  appVersion: 2.0.0
  release:
    reason: ""
    status: deployed
  version: 2.0.0
---
apiVersion: application.giantswarm.io/v1alpha1
kind: App
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 50efb73831d64611
    release-operator.giantswarm.io/awaiting-approval: "true"
    release-operator.giantswarm.io/blueprint: 5cd0a70e2d76700fca155dc6
    release-operator.giantswarm.io/unneeded-since: "2026-12-25T10:38:15.704Z"
  labels:
    app-operator.giantswarm.io/version: 0.0.0
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"application.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:app-operator.giantswarm.io/version":{},"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:catalog":{},"f:config":{".":{},"f:configMap":{".":{},"f:name":{},"f:namespace":{}},"f:secret":{".":{},"f:name":{},"f:namespace":{}}},"f:kubeConfig":{".":{},"f:inCluster":{}},"f:name":{},"f:namespace":{},"f:version":{}}}}
  - {"manager":"release-operator","operation":"Update","apiVersion":"application.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/awaiting-approval":{},"f:release-operator.giantswarm.io/unneeded-since":{}}}}}
  name: cache-1.0.0
  namespace: platform
spec:
  catalog: control-plane-catalog
  config:
    configMap:
      name: cache-1.0.0-stand-in
      namespace: platform
    secret:
      name: cache-1.0.0-stand-in
      namespace: platform
  kubeConfig:
    inCluster: true
  name: cache
  namespace: platform
  version: 1.0.0
status:
  appVersion: 1.0.0
  release:
    reason: ""
    status: deployed
  version: 1.0.0
---
apiVersion: application.giantswarm.io/v1alpha1
kind: App
metadata:
  annotations:
    release-operator.giantswarm.io/applied: af447a43699ed8f8
    release-operator.giantswarm.io/blueprint: c4338801da9e605bb3f53f04
    release-operator.giantswarm.io/unneeded-since: "2026-12-25T10:38:20.589Z"
  labels:
    app-operator.giantswarm.io/version: 0.0.0
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"application.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:app-operator.giantswarm.io/version":{},"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:catalog":{},"f:config":{".":{},"f:configMap":{".":{},"f:name":{},"f:namespace":{}},"f:secret":{".":{},"f:name":{},"f:namespace":{}}},"f:kubeConfig":{".":{},"f:inCluster":{}},"f:name":{},"f:namespace":{},"f:version":{}}}}
  - {"manager":"release-operator","operation":"Update","apiVersion":"application.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/unneeded-since":{}}}}}
  name: legacy-1.0.0
  namespace: platform
spec:
  catalog: control-plane-catalog
  config:
    configMap:
      name: legacy-1.0.0-stand-in
      namespace: platform
    secret:
      name: legacy-1.0.0-stand-in
      namespace: platform
  kubeConfig:
    inCluster: true
  name: legacy
  namespace: platform
  version: 1.0.0
status:
  appVersion: 1.0.0
  release:
    reason: ""
    status: deployed
  version: 1.0.0
---
apiVersion: application.giantswarm.io/v1alpha1
kind: App
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 7098a7b6c893498b
    release-operator.giantswarm.io/awaiting-approval: "true"
    release-operator.giantswarm.io/blueprint: 60a3409a61c2097e069681d9
    release-operator.giantswarm.io/collect: approved
    release-operator.giantswarm.io/unneeded-since: "2026-12-25T10:38:15.694Z"
  labels:
    app-operator.giantswarm.io/version: 0.0.0
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"application.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:app-operator.giantswarm.io/version":{},"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:catalog":{},"f:config":{".":{},"f:configMap":{".":{},"f:name":{},"f:namespace":{}},"f:secret":{".":{},"f:name":{},"f:namespace":{}}},"f:kubeConfig":{".":{},"f:inCluster":{}},"f:name":{},"f:namespace":{},"f:version":{}}}}
  - {"manager":"release-operator","operation":"Update","apiVersion":"application.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/awaiting-approval":{},"f:release-operator.giantswarm.io/collect":{},"f:release-operator.giantswarm.io/unneeded-since":{}}}}}
  name: queue-1.0.0
  namespace: platform
spec:
  catalog: control-plane-catalog
  config:
    configMap:
      name: queue-1.0.0-stand-in
      namespace: platform
    secret:
      name: queue-1.0.0-stand-in
      namespace: platform
  kubeConfig:
    inCluster: true
  name: queue
  namespace: platform
  version: 1.0.0
status:
  appVersion: 1.0.0
  release:
    reason: ""
    status: deployed
  version: 1.0.0
---
apiVersion: application.giantswarm.io/v1alpha1
kind: App
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 6be6bc1a67f63f89
    release-operator.giantswarm.io/blueprint: e7ad164c3e6efed277f759ce
    release-operator.giantswarm.io/used-by: v1.0.0,v1.1.0,v2.0.0
  labels:
    app-operator.giantswarm.io/version: 0.0.0
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"application.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:app-operator.giantswarm.io/version":{},"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:catalog":{},"f:config":{".":{},"f:configMap":{".":{},"f:name":{},"f:namespace":{}},"f:secret":{".":{},"f:name":{},"f:namespace":{}}},"f:kubeConfig":{".":{},"f:inCluster":{}},"f:name":{},"f:namespace":{},"f:version":{}}}}
  - {"manager":"release-operator","operation":"Update","apiVersion":"application.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/used-by":{}}}}}
  name: store-1.0.0
  namespace: platform
spec:
  catalog: control-plane-catalog
  config:
    configMap:
      name: store-1.0.0-stand-in
      namespace: platform
    secret:
      name: store-1.0.0-stand-in
      namespace: platform
  kubeConfig:
    inCluster: true
  name: store
  namespace: platform
  version: 1.0.0
status:
  appVersion: 1.0.0
  release:
    reason: ""
    status: deployed
  version: 1.0.0
---
apiVersion: core.giantswarm.io/v1alpha1
kind: Config
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 815cc3bd011f06d7
    release-operator.giantswarm.io/blueprint: 38bd22dc145e9855318d7f92
    release-operator.giantswarm.io/depends-on: store-1.0.0
    release-operator.giantswarm.io/used-by: v1.0.0
  labels:
    config-controller.giantswarm.io/version: 0.0.0
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"core.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{},"f:release-operator.giantswarm.io/depends-on":{},"f:release-operator.giantswarm.io/used-by":{}},"f:labels":{"f:config-controller.giantswarm.io/version":{},"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:app":{".":{},"f:catalog":{},"f:name":{},"f:version":{}}}}}
  name: api-1.0.0
  namespace: platform
spec:
  app:
    catalog: control-plane-catalog
    name: api
    version: 1.0.0
status:
  app:
    catalog: control-plane-catalog
    name: api
    version: 1.0.0
  config:
    configMapRef:
      name: api-1.0.0-stand-in
      namespace: platform
    secretRef:
      name: api-1.0.0-stand-in
      namespace: platform
---
apiVersion: core.giantswarm.io/v1alpha1
kind: Config
metadata:
  annotations:
    release-operator.giantswarm.io/applied: e9c495e2ea9eef11
    release-operator.giantswarm.io/blueprint: e9f71cfdd12470fb6610f76c
    release-operator.giantswarm.io/depends-on: store-1.0.0
    release-operator.giantswarm.io/used-by: v2.0.0
  labels:
    config-controller.giantswarm.io/version: 0.0.0
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"core.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{},"f:release-operator.giantswarm.io/depends-on":{},"f:release-operator.giantswarm.io/used-by":{}},"f:labels":{"f:config-controller.giantswarm.io/version":{},"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:app":{".":{},"f:catalog":{},"f:name":{},"f:version":{}}}}}
  name: api-2.0.0
  namespace: platform
spec:
  app:
    catalog: control-plane-catalog
    name: api
    version: 2.0.0
status:
  app:
    catalog: control-plane-catalog
    name: api
    version: 2.0.0
  config:
    configMapRef:
      name: api-2.0.0-stand-in
      namespace: platform
    secretRef:
      name: api-2.0.0-stand-in
      namespace: platform
---
apiVersion: core.giantswarm.io/v1alpha1
kind: Config
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 50efb73831d64611
    release-operator.giantswarm.io/blueprint: d4c5c59ba4685d8081c0ed41
  labels:
    config-controller.giantswarm.io/version: 0.0.0
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"core.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:config-controller.giantswarm.io/version":{},"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:app":{".":{},"f:catalog":{},"f:name":{},"f:version":{}}}}}
  name: cache-1.0.0
  namespace: platform
spec:
  app:
    catalog: control-plane-catalog
    name: cache
    version: 1.0.0
status:
  app:
    catalog: control-plane-catalog
    name: cache
    version: 1.0.0
  config:
    configMapRef:
      name: cache-1.0.0-stand-in
      namespace: platform
    secretRef:
      name: cache-1.0.0-stand-in
      namespace: platform
---
apiVersion: core.giantswarm.io/v1alpha1
kind: Config
metadata:
  annotations:
    release-operator.giantswarm.io/applied: af447a43699ed8f8
    release-operator.giantswarm.io/blueprint: 03bd8ac8f883d2ad5fc8f373
  labels:
    config-controller.giantswarm.io/version: 0.0.0
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"core.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:config-controller.giantswarm.io/version":{},"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:app":{".":{},"f:catalog":{},"f:name":{},"f:version":{}}}}}
  name: legacy-1.0.0
  namespace: platform
spec:
  app:
    catalog: control-plane-catalog
    name: legacy
    version: 1.0.0
status:
  app:
    catalog: control-plane-catalog
    name: legacy
    version: 1.0.0
  config:
    configMapRef:
      name: legacy-1.0.0-stand-in
      namespace: platform
    secretRef:
      name: legacy-1.0.0-stand-in
      namespace: platform
---
apiVersion: core.giantswarm.io/v1alpha1
kind: Config
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 7098a7b6c893498b
    release-operator.giantswarm.io/blueprint: 481020b847eba0896106f5df
  labels:
    config-controller.giantswarm.io/version: 0.0.0
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"core.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:config-controller.giantswarm.io/version":{},"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:app":{".":{},"f:catalog":{},"f:name":{},"f:version":{}}}}}
  name: queue-1.0.0
  namespace: platform
spec:
  app:
    catalog: control-plane-catalog
    name: queue
    version: 1.0.0
status:
  app:
    catalog: control-plane-catalog
    name: queue
    version: 1.0.0
  config:
    configMapRef:
      name: queue-1.0.0-stand-in
      namespace: platform
    secretRef:
      name: queue-1.0.0-stand-in
      namespace: platform
---
apiVersion: core.giantswarm.io/v1alpha1
kind: Config
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 6be6bc1a67f63f89
    release-operator.giantswarm.io/blueprint: 859ec9f115649337a4d74b83
    release-operator.giantswarm.io/used-by: v1.0.0,v2.0.0
  labels:
    config-controller.giantswarm.io/version: 0.0.0
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"core.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:config-controller.giantswarm.io/version":{},"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:app":{".":{},"f:catalog":{},"f:name":{},"f:version":{}}}}}
  - {"manager":"release-operator","operation":"Update","apiVersion":"core.giantswarm.io/v1alpha1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/used-by":{}}}}}
  name: store-1.0.0
  namespace: platform
spec:
  app:
    catalog: control-plane-catalog
    name: store
    version: 1.0.0
status:
  app:
    catalog: control-plane-catalog
    name: store
    version: 1.0.0
  config:
    configMapRef:
      name: store-1.0.0-stand-in
      namespace: platform
    secretRef:
      name: store-1.0.0-stand-in
      namespace: platform
---
apiVersion: v1
data:
  values: '{"replicas":2}'
kind: ConfigMap
metadata:
  annotations:
    release-operator.giantswarm.io/applied: e9c495e2ea9eef11
    release-operator.giantswarm.io/blueprint: 4c3085bf953b4d32e632bd0b
    release-operator.giantswarm.io/depends-on: store-1.0.0
    release-operator.giantswarm.io/used-by: v2.0.0
  labels:
    giantswarm.io/managed-by: release-operator
    release-operator.giantswarm.io/values-of: api-2.0.0
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{"f:values":{}},"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{},"f:release-operator.giantswarm.io/depends-on":{},"f:release-operator.giantswarm.io/used-by":{}},"f:labels":{"f:giantswarm.io/managed-by":{},"f:release-operator.giantswarm.io/values-of":{}}}}}
  name: api-2.0.0-release-values
  namespace: platform
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    meta.helm.sh/release-name: api-2.0.0
    meta.helm.sh/release-namespace: platform
  labels:
    app.kubernetes.io/instance: api-2.0.0
    app.kubernetes.io/managed-by: Helm
  name: api-2-0-0
  namespace: platform
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: api
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: api
    spec:
      containers:
      - image: example/api:2
        imagePullPolicy: IfNotPresent
        name: api
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
