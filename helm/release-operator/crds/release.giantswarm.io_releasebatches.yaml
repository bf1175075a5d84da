---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.22.0
  name: releasebatches.release.giantswarm.io
spec:
  group: release.giantswarm.io
  names:
    categories:
    - giantswarm
    kind: ReleaseBatch
    listKind: ReleaseBatchList
    plural: releasebatches
    singular: releasebatch
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ReleaseBatch runs one job of a release many times.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: ReleaseBatchSpec names the job and its runs.
            properties:
              job:
                description: Job is the name of a job in that release.
                type: string
              release:
                description: Release is the name of the Release that defines the job.
                type: string
            required:
            - job
            - release
            type: object
          status:
            description: ReleaseBatchStatus reports a batch's progress.
            properties:
              phase:
                description: Phase is Waiting, Running, Succeeded or Failed.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
