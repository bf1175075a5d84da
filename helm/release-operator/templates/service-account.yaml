apiVersion: v1
kind: ServiceAccount
metadata:
  name: release-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "release-operator.labels" . | nindent 4 }}
