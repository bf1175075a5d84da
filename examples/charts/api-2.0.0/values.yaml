image: nginxinc/nginx-unprivileged:1.28-alpine
replicas: 1
message: Hello from the new API
