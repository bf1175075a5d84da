{{- if and .Values.createNamespace (ne .Values.service.namespace .Release.Namespace) (not (lookup "v1" "Namespace" "" .Values.service.namespace)) }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ .Values.service.namespace | quote }}
  annotations:
    # The components live here, and must outlive the chart.
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false,Prune=false
    kustomize.toolkit.fluxcd.io/prune: disabled
{{- end }}
