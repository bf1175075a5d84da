---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: apps.application.giantswarm.io
spec:
  group: application.giantswarm.io
  names: {kind: App, plural: apps}
  scope: Namespaced
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {status: {}}
    additionalPrinterColumns:
    - {name: Version, type: string, jsonPath: .spec.version}
    - {name: Stand-in status, type: string, jsonPath: .status.release.status}
    schema:
      openAPIV3Schema:
        description: A stand-in for Giant Swarm's App. It accepts any spec and status.
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              extraConfigs:
                type: array
                nullable: true
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [kind, name, namespace]
                items:
                  type: object
                  required: [name, namespace]
                  properties:
                    kind: {type: string, default: configMap}
                    name: {type: string}
                    namespace: {type: string}
                    priority: {type: integer, default: 25}
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
