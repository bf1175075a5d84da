# The events of Releases, ReleaseBatches and ReleaseRollouts, which have no namespace, live in the default one.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: release-operator-events
  namespace: default
  labels:
    {{- include "release-operator.labels" . | nindent 4 }}
rules:
- {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: release-operator-events
  namespace: default
  labels:
    {{- include "release-operator.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: release-operator-events}
{{ include "release-operator.subjects" . }}
