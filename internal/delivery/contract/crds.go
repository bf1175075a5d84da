package contract

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

// CRD returns the real CRD of that name if the folder of real data is given, and otherwise the stand-in.
func CRD(name string, standIn []byte) []byte {
	dir := os.Getenv(clustertest.DataVariable)
	if dir == "" {
		return standIn
	}
	definition, err := os.ReadFile(filepath.Join(dir, "crds", name+".yaml"))
	if err != nil {
		panic(fmt.Sprintf("%s is set, but: %v", clustertest.DataVariable, err))
	}
	return definition
}
