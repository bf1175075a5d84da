apiVersion: release.giantswarm.io/v1alpha1
kind: ReleaseRollout
metadata:
  name: nightly
spec:
  release: v2.0.0
  clusters: {matchLabels: {stage: none}}
  windows: [{days: [Tue], start: "22:00", duration: 4h, timeZone: Europe/Berlin}]
