---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: configs.core.giantswarm.io
spec:
  group: core.giantswarm.io
  names: {kind: Config, plural: configs}
  scope: Namespaced
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {status: {}}
    additionalPrinterColumns:
    - {name: Version, type: string, jsonPath: .spec.app.version}
    - {name: Stand-in ConfigMap, type: string, jsonPath: .status.config.configMapRef.name}
    schema:
      openAPIV3Schema:
        description: A stand-in for Giant Swarm's Config. It accepts any spec and status.
        type: object
        properties:
          spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
