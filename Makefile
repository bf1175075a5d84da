CRD_DIR := helm/release-operator/crds

.DEFAULT_GOAL := help
.PHONY: help generate

help: ## List these targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

# go:embed cannot reach out of its package, so what the binary carries is copied next to it.
generate: ## Write the deep-copy code and the CRDs from api/.
	"$$(go -C tools tool -n controller-gen)" object crd paths=./api/... output:crd:dir=$(CRD_DIR)
	cp $(CRD_DIR)/*.yaml internal/crds/
