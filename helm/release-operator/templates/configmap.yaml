apiVersion: v1
kind: ConfigMap
metadata:
  name: release-operator-configmap
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "release-operator.labels" . | nindent 4 }}
data:
  config.yml: |
    {{- include "release-operator.config" . | nindent 4 }}
