CRD_DIR := helm/release-operator/crds
RECIPE_DIR := internal/dev/localcluster/binaries/recipe

include dist.mk

.DEFAULT_GOAL := help
.PHONY: help build demo test lint generate bench

help: ## List these targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/release-operator.
	go build -o bin/release-operator .

# Make exports its command line's variables, so the shell reads RELEASES as data.
demo: build ## Run the operator on a local control plane. ONCE=1 exits at the end; RELEASES=DIR loads your releases.
	@exec bin/release-operator demo $(if $(filter-out 0,$(ONCE)),--once) $(if $(RELEASES),--releases "$$RELEASES")

# Go's test cache cannot see the control plane or the built operator, so -count=1 turns it off.
test: ## Run all tests, against a real API server. RACE=1 adds the race detector.
	@go run $(if $(filter-out 0,$(RACE)),-race) ./internal/dev/prefetch
	go test $(if $(filter-out 0,$(RACE)),-race) -count=1 -timeout=30m $(or $(PACKAGES),./...)

lint: ## Run go vet and golangci-lint.
	go vet ./...
	golangci-lint run ./...

# go:embed cannot reach out of its package, so what the binary carries is copied next to it.
generate: ## Write the deep-copy code and the CRDs from api/.
	"$$(go -C tools tool -n controller-gen)" object crd paths=./api/... output:crd:dir=$(CRD_DIR)
	cp $(CRD_DIR)/*.yaml internal/kube/crds/
	cp tools/controlplane/go.mod $(RECIPE_DIR)/go.mod.txt
	cp tools/controlplane/go.sum $(RECIPE_DIR)/go.sum.txt

bench: build ## Measure the operator from outside. ARGS=-help lists the options.
	go run ./test/bench $(ARGS)
