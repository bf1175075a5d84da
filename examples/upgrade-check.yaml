# Runs the release's job once for each cluster that is on the release.
apiVersion: release.giantswarm.io/v1alpha1
kind: ReleaseBatch
metadata:
  name: upgrade-check
spec:
  release: v1.0.0
  job: upgrade-check
  forEachCluster: {}
