# Asks for a new major version of the store, which the releases in use do not tolerate. Try it with `plan -f`.
apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata:
  name: v3.0.0
spec:
  state: active
  date: "2026-12-01T00:00:00Z"
  apps: []
  components:
  - {name: store, version: 2.0.0, catalog: examples, releaseOperatorDeploy: true, singleton: true}
