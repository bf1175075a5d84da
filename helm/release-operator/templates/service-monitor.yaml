{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: release-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- toYaml (merge (include "release-operator.labels" . | fromYaml) (.Values.serviceMonitor.labels | default dict)) | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "release-operator.selector" . | nindent 6 }}
  endpoints:
  - port: http
    interval: {{ .Values.serviceMonitor.interval }}
{{- end }}
