CHART := helm/release-operator
VERSION := $(shell sed -n 's/^appVersion: //p' $(CHART)/Chart.yaml)
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
IMAGE := release-operator:$(VERSION)
OUT := bin/release-operator

.PHONY: static dist image e2e-kind

# Builds the binary that is shipped, for both the archives and the image.
static:
	CGO_ENABLED=0 go build -trimpath -o $(OUT) \
	  -ldflags '-s -w -X github.com/release-operator/release-operator/internal/buildinfo.version=$(VERSION)' .

dist: ## Write archives, the packaged chart and their checksums to dist/. Takes VERSION and PLATFORMS.
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
	  os=$${platform%/*}; arch=$${platform#*/}; name=release-operator-$(VERSION)-$$os-$$arch; \
	  GOOS=$$os GOARCH=$$arch $(MAKE) static OUT=dist/$$name/release-operator; \
	  ln -s release-operator dist/$$name/kubectl-release; \
	  cp -R $(wildcard README.md LICENSE) docs dist/$$name/; \
	  tar -czf dist/$$name.tar.gz -C dist $$name; \
	  rm -r dist/$$name; \
	done
	helm package $(CHART) --version $(VERSION) --app-version $(VERSION) --destination dist
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *gz > SHA256SUMS

image: ## Build the image. IMAGE names it.
	docker build --build-arg VERSION=$(VERSION) --tag $(IMAGE) .

e2e-kind: ## Run the end-to-end suite on a new kind cluster. Needs Docker, kind, helm and kubectl.
	test/e2e/kind.sh
