apiVersion: release.giantswarm.io/v1alpha1
kind: ReleaseBatch
metadata:
  name: probe
spec:
  release: v2.0.0
  job: probe
  runs: [{name: one}, {name: two}]
