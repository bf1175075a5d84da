apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata:
  name: v1.0.0
spec:
  state: deprecated
  date: "2026-01-01T00:00:00Z"
  apps: []
  components:
  - {name: store, version: 1.0.0, releaseOperatorDeploy: true}
  - {name: api, version: 1.0.0, releaseOperatorDeploy: true, dependsOn: [store]}
---
apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata:
  name: v2.0.0
spec:
  state: active
  date: "2026-06-01T00:00:00Z"
  apps: []
  components:
  - {name: store, version: 1.0.0, releaseOperatorDeploy: true}
  - {name: api, version: 2.0.0, releaseOperatorDeploy: true, dependsOn: [store], values: {replicas: 2}}
  jobs:
  - {name: migrate, gate: PreDeploy, image: "busybox:1.37", command: ["true"], runAsUser: 1000}
  - {name: probe, image: "busybox:1.37", command: ["true"], runAsUser: 1000, ports: [{name: http, port: 8080}]}
