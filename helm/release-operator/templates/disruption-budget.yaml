{{- if .Values.podDisruptionBudget.enabled }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: release-operator
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "release-operator.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  {{- if semverCompare ">=1.27.0-0" .Capabilities.KubeVersion.Version }}
  # An unreadable source makes every replica unready, which must not block a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  {{- end }}
  selector:
    matchLabels:
      {{- include "release-operator.selector" . | nindent 6 }}
{{- end }}
