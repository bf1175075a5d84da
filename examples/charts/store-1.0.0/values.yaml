image: valkey/valkey:8-alpine
