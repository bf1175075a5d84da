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
apiVersion: v1
data:
  replicas: "1"
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: api-1-0-0
    meta.helm.sh/release-namespace: platform
    release-operator.giantswarm.io/blueprint: 7eadeba5c94d6d6b415e9c31
  labels:
    app.kubernetes.io/managed-by: Helm
  managedFields:
  - {"manager":"helm","operation":"Apply","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{"f:replicas":{}},"f:metadata":{"f:annotations":{"f:meta.helm.sh/release-name":{},"f:meta.helm.sh/release-namespace":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:app.kubernetes.io/managed-by":{}}}}}
  name: api-1-0-0-settings
  namespace: platform
---
apiVersion: v1
data:
  catalog: control-plane-catalog
  chart: api
  valuesDigest: ""
  version: 1.0.0
kind: ConfigMap
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 815cc3bd011f06d7
    release-operator.giantswarm.io/blueprint: f834b7c189e1c6b5c06b2639
    release-operator.giantswarm.io/depends-on: store-1.0.0
    release-operator.giantswarm.io/used-by: v1.0.0
  labels:
    giantswarm.io/managed-by: release-operator
    release-operator.giantswarm.io/helm-release: api-1-0-0
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{"f:catalog":{},"f:chart":{},"f:valuesDigest":{},"f:version":{}},"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{},"f:release-operator.giantswarm.io/depends-on":{},"f:release-operator.giantswarm.io/used-by":{}},"f:labels":{"f:giantswarm.io/managed-by":{},"f:release-operator.giantswarm.io/helm-release":{}}}}}
  name: api-1.0.0
  namespace: platform
---
apiVersion: v1
data:
  replicas: "2"
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: api-2-0-0
    meta.helm.sh/release-namespace: platform
    release-operator.giantswarm.io/blueprint: 9c21cc62af65248d53aa8645
  labels:
    app.kubernetes.io/managed-by: Helm
  managedFields:
  - {"manager":"helm","operation":"Apply","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{"f:replicas":{}},"f:metadata":{"f:annotations":{"f:meta.helm.sh/release-name":{},"f:meta.helm.sh/release-namespace":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:app.kubernetes.io/managed-by":{}}}}}
  name: api-2-0-0-settings
  namespace: platform
---
apiVersion: v1
data:
  catalog: control-plane-catalog
  chart: api
  valuesDigest: 7beb3ba39c1d7ed5
  version: 2.0.0
kind: ConfigMap
metadata:
  annotations:
    release-operator.giantswarm.io/applied: e9c495e2ea9eef11
    release-operator.giantswarm.io/blueprint: 3e491cf3ba785d0895577f99
    release-operator.giantswarm.io/depends-on: store-1.0.0
    release-operator.giantswarm.io/used-by: v2.0.0
  labels:
    giantswarm.io/managed-by: release-operator
    release-operator.giantswarm.io/helm-release: api-2-0-0
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{"f:catalog":{},"f:chart":{},"f:valuesDigest":{},"f:version":{}},"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{},"f:release-operator.giantswarm.io/depends-on":{},"f:release-operator.giantswarm.io/used-by":{}},"f:labels":{"f:giantswarm.io/managed-by":{},"f:release-operator.giantswarm.io/helm-release":{}}}}}
  name: api-2.0.0
  namespace: platform
---
apiVersion: v1
data:
  replicas: "1"
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: legacy-1-0-0
    meta.helm.sh/release-namespace: platform
    release-operator.giantswarm.io/blueprint: de347eb8ca00f7319777be7e
  labels:
    app.kubernetes.io/managed-by: Helm
  managedFields:
  - {"manager":"helm","operation":"Apply","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{"f:replicas":{}},"f:metadata":{"f:annotations":{"f:meta.helm.sh/release-name":{},"f:meta.helm.sh/release-namespace":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:app.kubernetes.io/managed-by":{}}}}}
  name: legacy-1-0-0-settings
  namespace: platform
---
apiVersion: v1
data:
  catalog: control-plane-catalog
  chart: legacy
  valuesDigest: ""
  version: 1.0.0
kind: ConfigMap
metadata:
  annotations:
    release-operator.giantswarm.io/applied: af447a43699ed8f8
    release-operator.giantswarm.io/blueprint: 38e5e8fef250ca6e1a3e296f
    release-operator.giantswarm.io/unneeded-since: "2026-12-25T10:30:08.379Z"
  labels:
    giantswarm.io/managed-by: release-operator
    release-operator.giantswarm.io/helm-release: legacy-1-0-0
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{"f:catalog":{},"f:chart":{},"f:valuesDigest":{},"f:version":{}},"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:giantswarm.io/managed-by":{},"f:release-operator.giantswarm.io/helm-release":{}}}}}
  - {"manager":"release-operator","operation":"Update","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/unneeded-since":{}}}}}
  name: legacy-1.0.0
  namespace: platform
---
apiVersion: v1
data:
  replicas: "1"
kind: ConfigMap
metadata:
  annotations:
    meta.helm.sh/release-name: store-1-0-0
    meta.helm.sh/release-namespace: platform
    release-operator.giantswarm.io/blueprint: 78d6adcd0a35c0149b7895ee
  labels:
    app.kubernetes.io/managed-by: Helm
  managedFields:
  - {"manager":"helm","operation":"Apply","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{"f:replicas":{}},"f:metadata":{"f:annotations":{"f:meta.helm.sh/release-name":{},"f:meta.helm.sh/release-namespace":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:app.kubernetes.io/managed-by":{}}}}}
  name: store-1-0-0-settings
  namespace: platform
---
apiVersion: v1
data:
  catalog: control-plane-catalog
  chart: store
  valuesDigest: ""
  version: 1.0.0
kind: ConfigMap
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 6be6bc1a67f63f89
    release-operator.giantswarm.io/blueprint: 6490c739f609bff13a35a816
    release-operator.giantswarm.io/used-by: v1.0.0,v2.0.0
  labels:
    giantswarm.io/managed-by: release-operator
    release-operator.giantswarm.io/helm-release: store-1-0-0
  managedFields:
  - {"manager":"release-operator","operation":"Apply","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:data":{"f:catalog":{},"f:chart":{},"f:valuesDigest":{},"f:version":{}},"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/applied":{},"f:release-operator.giantswarm.io/blueprint":{}},"f:labels":{"f:giantswarm.io/managed-by":{},"f:release-operator.giantswarm.io/helm-release":{}}}}}
  - {"manager":"release-operator","operation":"Update","apiVersion":"v1","fieldsType":"FieldsV1","fieldsV1":{"f:metadata":{"f:annotations":{"f:release-operator.giantswarm.io/used-by":{}}}}}
  name: store-1.0.0
  namespace: platform
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzVTU1gwL2JQQlRHdjBwMDN0dWtPSUdXZDVhNGFZRXVZbVhhNkpvMHk0U000eVNtL3FmWUtYU0k3ejQ1RmUybWFab20rU0k1c24vblBPZDVYa0FSeVFBRE1UeUtJeFFoQ0lHcldnTitnWnAzMXQxWHpBaTlZeFZnU0ZBeWllSWtTc2JMR09GVGhOSC9vL2hzZkRxSng1T3pBa0lRNUI4ZlZNelNqaHZIdFFJTXFiS09DQkZRTFkxZ2prRUkxaEhYVzhCd29MNkdRRnZTT1QraFpJNVV4QkgvZlJRQ0lXeFpaL2ZNZUlSR1hoUXhmSFVvYmhPUEVacHVBS3RlaUJBY2swWVF4eXpncndmV29YaGltWE5jTlhhMEkxTDR1WWVtc002blppVlhPNXFJN2NPamJxckhxeHVTaUw2NDFNMm41RjFmU0tHVzJmWFRUTWFpbWw5djF2bm45bU9qbTNRK2JoK3lMNVAwdlR0UForTzdJbnNXNi94V2ZOZ005YWJPa2FQSkNsVnowUmVuaTV0aWZvM1dTMzJUenFhN0lwOWFrdDIyOUx0dVVqVzh6OWJaYzF6a2k1N0sxZFBEWER5dTgwVlR6NmFiSWl2YUtudEc2ZVdWWi9KWmMzRUJJVWhkT1Q0by9OMmc4d0pldjRXd0phTDN5OWh2eDlLV1NmTHIzeEdDRUlxajRTd1J3c1B4M3RaY0hBbC9heG1DSklyWHpEckFFRVZScWY0TDduVGZVWVlEWXZqSkg2d28xZEZYSEd6alVtMjRxbkF3MDZybXpZS1lVcjFsQkpjcUNMeXhBM0FmOXVnTlZxckRsWTRad1NteE9DZ2hMcUZVcGZvNVVIRTRwTU1hUXIwYVAxU3RPemtreklqZHZXU3UxVDc3MWhKNC9SRUFBUC8vd2dBWHFtQURBQUE9
kind: Secret
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 815cc3bd011f06d7
    release-operator.giantswarm.io/catalog: control-plane-catalog
    release-operator.giantswarm.io/chart-version: 1.0.0
    release-operator.giantswarm.io/depends-on: store-1.0.0
    release-operator.giantswarm.io/used-by: v1.0.0
  labels:
    giantswarm.io/managed-by: release-operator
    modifiedAt: "1798194608"
    name: api-1-0-0
    owner: helm
    release-operator.giantswarm.io/component: api-1.0.0
    status: deployed
    version: "1"
  name: sh.helm.release.v1.api-1-0-0.v1
  namespace: platform
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzVTVFgwL2JQQlRHdjBwMDN0dWtPT1l0TUV2Y3RFQVhzVEp0ZEUyYVpVTEdjUkpULzRsaXA5Q2hmdmZKUVcwM1RkTTB5UmZKa2YwNzUvSHorQlUwVlJ3STBGWkVPRUlSZ2hDRXJneVFWNmhFWjkxRHlWdHB0cndFQWhqaHN5akdFUjR2WWtST0VVRVhvM2g4OFg5OE9qN0RPWVFnNlQ4ZUtMbGxuV2lkTUJvSUpObzZLbVhBakdvbGR4eENzSTY2M2dLQkEzVVhBbXRvNS95RWlqdGFVa2Y5OTFFSWhMRGhuWDFqNGhFYWVWRzBGY3REY1lNOVJocTJCcUo3S1VOd1hMV1NPbTZCZkQyd0RzVVR5NTBUdXJhakxWWFN6ejAwaFZVMmFaZHF1V1ZZYmg2ZlRGMCtYZDlTTFB2OHl0U2Y4THMrVjFJdjBwdm5xWXBsT2J0WnI3TFB6Y2ZhMU1sczNEeW1YODZTOSs0OG1ZN3Y4L1JGcnJJNytXRTkxT3NxUTQ3aEpTcG5zczlQNTdmNTdBYXRGdVkybVU2MmVUYXhOTDFyMkhkVEozbzRuNjdTbHpqUDVqMVR5K2ZIbVh4YVpmTzZtazdXZVpvM1pmcUNrcXRyenhUVCt2SVNRbENtZEdKUStMdEI1em5zdm9Xd29iTDNsL0YyTzVZMVhORmYvNDRRaEZBY0RXdUJFQm1XOTdZUzhrajRXOHNRbU5HVnFMMlRIVytsWU5RQ3dic1FGTldpNHRZQmdTaUtDdjFmY0cvNmpuRVMwRmFjL01HaVFoLzlKc0VtTHZSYTZKSUUwNkhKbkxhRjNtZUhGRG9Jdk9FRDhPMFJSSHRZb1E5YjlsT1JvQUJjUUtFTC9YUFE0bkJJalcwcDh5cjlVSlhwMUpDOFZtNGZGSGVOOFcvQ1dncTdId0VBQVAvL2lWRDdPbmdEQUFBPQ==
kind: Secret
metadata:
  annotations:
    release-operator.giantswarm.io/applied: e9c495e2ea9eef11
    release-operator.giantswarm.io/catalog: control-plane-catalog
    release-operator.giantswarm.io/chart-version: 2.0.0
    release-operator.giantswarm.io/depends-on: store-1.0.0
    release-operator.giantswarm.io/used-by: v2.0.0
  labels:
    giantswarm.io/managed-by: release-operator
    modifiedAt: "1798194608"
    name: api-2-0-0
    owner: helm
    release-operator.giantswarm.io/component: api-2.0.0
    status: deployed
    version: "1"
  name: sh.helm.release.v1.api-2-0-0.v1
  namespace: platform
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzVTVFgwL2JNQlRGdjBwMDk1b1VKNmdGTFBIU0FsM0V5clRSTlgrV0NSbkhTVXo5SjRxZFFvYjQ3cE5UVVlhMGFacmtoK1FxL3QxNzdqbDVCa1VrQXd5QzFZUU9RUmlnQUlFUFhGVWE4RE5VdkRQMnJtU3QwQU1yQVVPRW9sa1FSa0UwWFljSUh5T01UaVpuczlQajJlbHNHdWJnZ3lEL2VhRmtobmE4dFZ3cndCQXJZNGtRSHRXeUZjd3k4TUZZWW5zREdBN1VGeDlvUXpyckpwVE1rcEpZNHA3ZmFRRWZkcXd6ZTJ3NFFST25pN1I4Y3lqdUlrY1NtbTRCcTE0SUh5eVRyU0NXR2NEZkQ3aEQ4Y2d3YTdtcXpXUWdVcmpSeDc2UXBmTjJJemNEamNUdS9rSFg1Y1BsTllsRW4xL28ra3QwMXVkU3FIVnk5YmlRb1NpWFY5c3MvZHA4cm5VZEw2Zk5mZkp0Rm4rMEovRmllcHNuVHlKTGI4U243Vml2cXhSWkdtMVF1UlI5ZnJ5NnpwZFhLRnZyNjNneEgvSjBia2h5MDlDZnVvN1ZlRC9Ka3Fjd1QxYzlsWnZIKzZWNHlOSlZYUzNtMnp6Sm16SjVRdkhGcFdQeVJYMStEajVJWFZvK0t2eURSem04L1BCaFIwVHZsckhmanFFTmsrVDkyeHNFSVJRRzQxa2poTWZqN0syNGVDUDhxNlVQa2loZU1XTUJReEFFaGZyZzNlcStvd3g3ZTFlUC91SkdvZDZzeGQ0dUxOU1dxeEo3QzYwcVhxOUlXNmpYcE9CQ2VaN3o5cFc1VDMzd3lpdlU0YXVPdFlKVFlyQlhRRmhBb1FyMWU2eENmOHlJYVFsMW10eGNsZTdrbUxOV0RIZVMyVWE3bjhBWUFpKy9BZ0FBLy85YUFjZkhiQU1BQUE9PQ==
kind: Secret
metadata:
  annotations:
    release-operator.giantswarm.io/applied: af447a43699ed8f8
    release-operator.giantswarm.io/catalog: control-plane-catalog
    release-operator.giantswarm.io/chart-version: 1.0.0
  labels:
    giantswarm.io/managed-by: release-operator
    modifiedAt: "1798194608"
    name: legacy-1-0-0
    owner: helm
    release-operator.giantswarm.io/component: legacy-1.0.0
    status: deployed
    version: "1"
  name: sh.helm.release.v1.legacy-1-0-0.v1
  namespace: platform
type: helm.sh/release.v1
---
apiVersion: v1
data:
  release: SDRzSUFBQUFBQUFDLzVTVFgwL2JNQlRGdjBwMDk1b1VKd3dLbG5ocGdDNWlaZHJvbWovTGhJempKS2IrRThWT29VTjg5OGxodEV6YU5FM3lRM0lWLys0OTk1dzhnU0tTQVFaamRjK0NNRUFCQWgrNHFqWGdKNmg1Yit4dHhUcWh0NndDREJHS2pvTXdDcUtqWllqd0ljSm9Pams5UGp5WnZqODVuUmJnZ3lEL2VhRmlodmE4czF3cndKQW9ZNGtRSHRXeUU4d3k4TUZZWWdjREdIYlVaeDlvUzNyckpwVE1rb3BZNHA3ZlNnRWZOcXczTDlSd2dpWk9GdW40YWxmY1JBNGtORjBEVm9NUVBsZ21PMEVzTTRDLzdXaTc0b0ZoMW5MVm1NbVdTT0VtSDl0Q25zMjZsVnh0YVNRMmQvZTZxZTR2cmtna2h1SmNONStqMDZHUVFpM1R5NGRZaHFLYVg2N3o3RXY3cWRGTk1qOXE3OUt2eDhrSE8wM2lvNXNpZlJSNWRpMCtyc2Q2VTJmSTBtaUZxcmtZaXNQRlZURy9SUGxTWHlYeGJGdGtNMFBTNjViKzBFMml4dnRwbmo2R1JiWVlxRnc5M00zRmZaNHRtanFlcll1MGFLdjBFU1huRjQ3SjQrYnNESHlRdXJKOFZQZ0hpd3A0L3U3RGhvakJMZU5sTzRhMlRKTGYzL1lRaEZBWWpHZUpFQjZQYzdmbVlrLzRWMHNmSkZHOFpzWUNoaUFJU3ZYT3U5RkRUeG4yUmxNUC9tSkdxZmJPWW04VGxtck5WWVc5V0t1YU53dlNsZW8xSjdoVW51ZXMvWVY4aVh6d2lpdlY3cU9lZFlKVFlyQlhRbGhDcVVyMU5sU2hQeWJFZElRNlJXNnNXdmR5VEZrbnRyZVMyVmE3UDhBWUFzOC9Bd0FBLy8rSGRmUk5hQU1BQUE9PQ==
kind: Secret
metadata:
  annotations:
    release-operator.giantswarm.io/applied: 6be6bc1a67f63f89
    release-operator.giantswarm.io/catalog: control-plane-catalog
    release-operator.giantswarm.io/chart-version: 1.0.0
    release-operator.giantswarm.io/used-by: v1.0.0
  labels:
    giantswarm.io/managed-by: release-operator
    modifiedAt: "1798194608"
    name: store-1-0-0
    owner: helm
    release-operator.giantswarm.io/component: store-1.0.0
    status: deployed
    version: "1"
  name: sh.helm.release.v1.store-1-0-0.v1
  namespace: platform
type: helm.sh/release.v1
