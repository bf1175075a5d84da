FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN --mount=type=cache,target=/root/.cache/go-build \
    GOOS=$TARGETOS GOARCH=$TARGETARCH make static OUT=/release-operator ${VERSION:+VERSION=$VERSION}

FROM scratch
# The helm back end fetches charts over TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /release-operator /release-operator
USER 1000:1000
EXPOSE 8000
ENTRYPOINT ["/release-operator"]
