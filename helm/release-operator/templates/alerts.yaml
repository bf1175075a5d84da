{{- if .Values.alerts.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: release-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- toYaml (merge (include "release-operator.labels" . | fromYaml) (.Values.alerts.labels | default dict)) | nindent 4 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
