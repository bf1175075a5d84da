apiVersion: v1
kind: Service
metadata:
  name: release-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "release-operator.labels" . | nindent 4 }}
    giantswarm.io/monitoring: "true"
  annotations:
    prometheus.io/scrape: "true"
spec:
  # The metrics matter most while the operator is not ready.
  publishNotReadyAddresses: true
  ports:
  - name: http
    port: {{ int .Values.resource.service.port }}
    targetPort: {{ int .Values.resource.service.port }}
  selector:
    {{- include "release-operator.selector" . | nindent 4 }}
