apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ .Release.Name }}
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: {{ .Release.Name }}
    spec:
      containers:
      - name: server
        image: {{ .Values.image | quote }}
        readinessProbe:
          httpGet: {path: /, port: 8080}
        volumeMounts:
        - {name: content, mountPath: /usr/share/nginx/html}
      volumes:
      - name: content
        configMap:
          name: {{ .Release.Name }}
