image: valkey/valkey:8.0-alpine
