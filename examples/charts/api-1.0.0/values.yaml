image: nginxinc/nginx-unprivileged:1.26-alpine
replicas: 1
message: Hello from the old API
