image: valkey/valkey:8.1-alpine
