{{- if eq .Values.service.delivery.backend "helm" }}
{{- $charts := .Values.rbac.charts }}
{{- if not $charts.clusterRole }}
{{- fail "the helm back end installs charts with the operator's own permissions: set rbac.charts.clusterRole to the ClusterRole that they need. Most public charts need cluster-admin, with rbac.charts.clusterWide=true" }}
{{- end }}
{{- $namespaces := concat (list .Values.service.namespace) (include "release-operator.componentNamespaces" . | fromJsonArray) }}
{{- range ternary (list "") $namespaces (not (empty $charts.clusterWide)) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ if not . }}Cluster{{ end }}RoleBinding
metadata:
  # A binding's role cannot change, so another role gets another name.
  name: {{ printf "release-operator-charts-%s" $charts.clusterRole | quote }}
  {{- with . }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "release-operator.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ quote $charts.clusterRole }}}
{{ include "release-operator.subjects" $ }}
{{- end }}
{{- end }}
