{{- if .Values.createNamespace }}
{{- range concat (list .Values.service.namespace) (include "release-operator.componentNamespaces" . | fromJsonArray) }}
{{- if and (ne . $.Release.Namespace) (not (lookup "v1" "Namespace" "" .)) }}
---
apiVersion: v1
kind: Namespace
metadata:
  name: {{ quote . }}
  annotations:
    # The components live here, and must outlive the chart.
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    kustomize.toolkit.fluxcd.io/prune: disabled
{{- end }}
{{- end }}
{{- end }}
