#!/usr/bin/env bash
# Creates a kind cluster, installs the image and the chart, runs the suite, and deletes the cluster.
set -euo pipefail
cd "$(dirname "$0")/../.."

for tool in docker kind helm kubectl; do
  command -v "$tool" >/dev/null || { echo "make e2e-kind needs $tool." >&2; exit 1; }
done

cluster="release-operator-e2e-$$"
image=release-operator:e2e
scratch=$(mktemp -d)
# A kubeconfig of its own keeps kind, helm and kubectl away from the user's.
export KUBECONFIG="$scratch/kubeconfig"

clean_up() {
  if [[ $? != 0 && -s $KUBECONFIG ]]; then
    kubectl --namespace giantswarm describe pods || true
    kubectl --namespace giantswarm logs deployment/release-operator || true
  fi
  kind delete cluster --name "$cluster"
  rm -rf "$scratch"
}
trap clean_up EXIT

make image IMAGE="$image"
kind create cluster --name "$cluster" --wait 3m
kind load docker-image "$image" --name "$cluster"
helm install release-operator helm/release-operator --namespace giantswarm --create-namespace \
  --values test/e2e/values.yaml --set image.tag=e2e --wait --timeout 3m
RELEASE_OPERATOR_E2E_KUBECONFIG="$KUBECONFIG" go test -count=1 -timeout=20m -v ./test/e2e
