{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: release-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "release-operator.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      {{- include "release-operator.selector" . | nindent 6 }}
  policyTypes: [Egress, Ingress]
  ingress:
  - ports:
    - port: {{ int .Values.resource.service.port }}
      protocol: {{ .Values.resource.service.protocol }}
  egress:
    {{- toYaml .Values.networkPolicy.egress | nindent 4 }}
{{- end }}
