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
  - lastTransitionTime: "2026-12-25T10:30:08Z"
    message: 1 of 1 components are ready
    observedGeneration: 2
    reason: ComponentsReady
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:30:07Z"
    message: nothing holds the release
    observedGeneration: 2
    reason: NoHolders
    status: "False"
    type: InUse
  - lastTransitionTime: "2026-12-25T10:30:08Z"
    message: 0 of 0 workloads are ready
    observedGeneration: 2
    reason: WorkloadsReady
    status: "True"
    type: Healthy
  - lastTransitionTime: "2026-12-25T10:30:07Z"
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
    unusedSince: "2026-12-25T10:30:07Z"
---
apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata:
  annotations:
    release-operator.giantswarm.io/tenants: '{"release":"v1.0.0","left":"mN5g7WsuRbE="}'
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
  - lastTransitionTime: "2026-12-25T10:30:08Z"
    message: 2 of 2 components are ready
    observedGeneration: 1
    reason: ComponentsReady
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:30:07Z"
    message: held by Cluster platform/moved
    observedGeneration: 1
    reason: Held
    status: "True"
    type: InUse
  - lastTransitionTime: "2026-12-25T10:30:08Z"
    message: 0 of 0 workloads are ready
    observedGeneration: 1
    reason: WorkloadsReady
    status: "True"
    type: Healthy
  - lastTransitionTime: "2026-12-25T10:30:07Z"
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
  componentsReady: 2/2
  conditions:
  - lastTransitionTime: "2026-12-25T10:30:08Z"
    message: 2 of 2 components are ready
    observedGeneration: 1
    reason: ComponentsReady
    status: "True"
    type: Ready
  - lastTransitionTime: "2026-12-25T10:30:07Z"
    message: held by Cluster platform/moved, Cluster platform/steady
    observedGeneration: 1
    reason: Held
    status: "True"
    type: InUse
  - lastTransitionTime: "2026-12-25T10:30:08Z"
    message: 0 of 0 workloads are ready
    observedGeneration: 1
    reason: WorkloadsReady
    status: "True"
    type: Healthy
  - lastTransitionTime: "2026-12-25T10:30:07Z"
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
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 815cc3bd011f06d7
    release-operator.giantswarm.io/blueprint: 3d71f07bc88cc47bf8bdd11f
    release-operator.giantswarm.io/depends-on: store-1.0.0
    release-operator.giantswarm.io/used-by: v1.0.0
  labels:
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"helm.toolkit.fluxcd.io/v2","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{},"f:release-operator.giantswarm.io/depends-on":{},"f:release-operator.giantswarm.io/used-by":{}},"f:labels":{"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:chart":{".":{},"f:spec":{".":{},"f:chart":{},"f:sourceRef":{".":{},"f:kind":{},"f:name":{}},"f:version":{}}},"f:interval":{},"f:releaseName":{}}}}
  name: api-1.0.0
  namespace: platform
spec:
  chart:
    spec:
      chart: api
      sourceRef:
        kind: HelmRepository
        name: control-plane-catalog
      version: 1.0.0
  interval: 10m
  releaseName: api-1-0-0
status:
  conditions:
  - lastTransitionTime: "2026-12-25T10:30:08Z"
    message: ""
    observedGeneration: 1
    reason: InstallSucceeded
    status: "True"
    type: Ready
  observedGeneration: 1
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  annotations:
    release-operator.giantswarm.io/applied: e9c495e2ea9eef11
    release-operator.giantswarm.io/blueprint: 80949a14aab061b63a2ea4a5
    release-operator.giantswarm.io/depends-on: store-1.0.0
    release-operator.giantswarm.io/used-by: v2.0.0
  labels:
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"helm.toolkit.fluxcd.io/v2","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{},"f:release-operator.giantswarm.io/depends-on":{},"f:release-operator.giantswarm.io/used-by":{}},"f:labels":{"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:chart":{".":{},"f:spec":{".":{},"f:chart":{},"f:sourceRef":{".":{},"f:kind":{},"f:name":{}},"f:version":{}}},"f:interval":{},"f:releaseName":{},"f:values":{".":{},"f:replicas":{}}}}}
  name: api-2.0.0
  namespace: platform
spec:
  chart:
    spec:
      chart: api
      sourceRef:
        kind: HelmRepository
        name: control-plane-catalog
      version: 2.0.0
  interval: 10m
  releaseName: api-2-0-0
  values:
    replicas: 2
status:
  conditions:
  - lastTransitionTime: "2026-12-25T10:30:08Z"
    message: ""
    observedGeneration: 1
    reason: InstallSucceeded
    status: "True"
    type: Ready
  observedGeneration: 1
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  annotations:
    release-operator.giantswarm.io/applied: af447a43699ed8f8
    release-operator.giantswarm.io/blueprint: 224d81ca509ad9cb08628264
    release-operator.giantswarm.io/unneeded-since: "2026-12-25T10:30:08.513Z"
  labels:
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"helm.toolkit.fluxcd.io/v2","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:chart":{".":{},"f:spec":{".":{},"f:chart":{},"f:sourceRef":{".":{},"f:kind":{},"f:name":{}},"f:version":{}}},"f:interval":{},"f:releaseName":{}}}}
  - {"manager":"release-operator","operation":"Update","apiVersion":"helm.toolkit.fluxcd.io/v2","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/unneeded-since":{}}}}}
  name: legacy-1.0.0
  namespace: platform
spec:
  chart:
    spec:
      chart: legacy
      sourceRef:
        kind: HelmRepository
        name: control-plane-catalog
      version: 1.0.0
  interval: 10m
  releaseName: legacy-1-0-0
status:
  conditions:
  - lastTransitionTime: "2026-12-25T10:30:08Z"
    message: ""
    observedGeneration: 1
    reason: InstallSucceeded
    status: "True"
    type: Ready
  observedGeneration: 1
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 6be6bc1a67f63f89
    release-operator.giantswarm.io/blueprint: 7f594363ecf4314e99616f29
    release-operator.giantswarm.io/used-by: v1.0.0,v2.0.0
  labels:
    giantswarm.io/managed-by: release-operator
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"helm.toolkit.fluxcd.io/v2","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{},"f:release-operator.giantswarm.io/used-by":{}},"f:labels":{"f:giantswarm.io/managed-by":{}}},"f:spec":{"f:chart":{".":{},"f:spec":{".":{},"f:chart":{},"f:sourceRef":{".":{},"f:kind":{},"f:name":{}},"f:version":{}}},"f:interval":{},"f:releaseName":{}}}}
  name: store-1.0.0
  namespace: platform
spec:
  chart:
    spec:
      chart: store
      sourceRef:
        kind: HelmRepository
        name: control-plane-catalog
      version: 1.0.0
  interval: 10m
  releaseName: store-1-0-0
status:
  conditions:
  - lastTransitionTime: "2026-12-25T10:30:08Z"
    message: ""
    observedGeneration: 1
    reason: InstallSucceeded
    status: "True"
    type: Ready
  observedGeneration: 1
