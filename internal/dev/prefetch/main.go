// Prefetch gets the control plane's programs before `go test` runs, which would hide the progress.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/release-operator/release-operator/internal/dev/localcluster/binaries"
)

func main() {
	set, err := binaries.Get(context.Background(), os.Stderr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("Control plane:", set.APIServer)
}
