CRD_DIR := helm/release-operator/crds
RECIPE_DIR := internal/dev/localcluster/binaries/recipe
# Go's test cache cannot see the control plane or the built operator, so -count=1 turns it off. make lint runs go vet.
TEST_FLAGS := $(if $(filter-out 0,$(RACE)),-race) -count=1 -vet=off -timeout=30m
# These take longest, and most of them wait a lot. They start first, so that no core is idle at the end.
SLOW_PACKAGES := ./test/integration ./test/cli ./test/jobs ./test/compatibility ./test/rollout ./internal/delivery/helm \
	./internal/delivery/flux ./internal/delivery/app ./internal/dev/demo ./internal/cli/web \
	./test/e2e ./test/chart ./test/bench ./test/simulation ./internal/plan/rollout
ALL_PACKAGES = $(or $(shell go list -e $(SLOW_PACKAGES) ./...),$(error go list has failed))
PACKAGES ?= $(filter-out $(if $(EXCEPT),$(shell go list -e $(EXCEPT))),$(ALL_PACKAGES))

include dist.mk

.DEFAULT_GOAL := help
.PHONY: help build demo test lint generate bench

help: ## List these targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/release-operator.
	go build -o bin/release-operator .

# RELEASES reaches the shell as an environment variable, so any path is safe in it.
demo: build ## Run the operator on a local control plane. ONCE=1 exits at the end; RELEASES=DIR loads your releases.
	@exec bin/release-operator demo $(if $(filter-out 0,$(ONCE)),--once) $(if $(RELEASES),--releases "$$RELEASES")

# Installing the control plane can take minutes, so that test runs first and alone, where its progress shows.
test: ## Run all tests against a real API server, and list any that were skipped. RACE=1 adds the race detector.
	go test $(TEST_FLAGS) -v -run TestTheControlPlaneIsInstalled ./internal/dev/localcluster/binaries
	@"$$(go -C tools tool -n gotestsum)" --format-hide-empty-pkg -- $(TEST_FLAGS) $(PACKAGES)

# golangci-lint caches findings with their absolute paths. Those from another checkout would bypass nolint comments and
# the exclusion of generated files, so each checkout has its own cache.
lint: export GOLANGCI_LINT_CACHE = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/release-operator/lint-$(firstword $(shell pwd | cksum))
lint: ## Run go vet and golangci-lint.
	go vet ./...
	golangci-lint run ./...

# go:embed cannot read outside its package, so the embedded files are copied into it.
# The reference's generator imports the whole operator, so it shares the flags of the image, and what that compiles.
generate: ## Write the deep-copy code, the CRDs and the generated parts of docs/reference.
	"$$(go -C tools tool -n controller-gen)" object crd paths=./api/... output:crd:dir=$(CRD_DIR)
	cp $(CRD_DIR)/*.yaml internal/kube/crds/
	cp tools/controlplane/go.mod $(RECIPE_DIR)/go.mod.txt
	cp tools/controlplane/go.sum $(RECIPE_DIR)/go.sum.txt
	CGO_ENABLED=0 go run -trimpath ./internal/dev/reference

bench: build ## Measure the operator from outside. ARGS=-help lists the options.
	go run ./test/bench $(ARGS)
