{{- if .Values.dashboard.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: release-operator-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- toYaml (merge (include "release-operator.labels" . | fromYaml) (.Values.dashboard.labels | default dict)) | nindent 4 }}
data:
  release-operator.json: |
    {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
