package flux_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/release-operator/release-operator/internal/delivery/contract"
	"github.com/release-operator/release-operator/internal/delivery/helm/charttest"
	"github.com/release-operator/release-operator/internal/dev/clustertest"
	"github.com/release-operator/release-operator/internal/dev/localcluster"
	"github.com/release-operator/release-operator/internal/dev/process"
	"github.com/release-operator/release-operator/internal/dev/standin"
)

// fluxVariable names the folder of the real controllers and their CRDs.
const fluxVariable = "RELEASE_OPERATOR_FLUX"

// flux is a cluster with the real controllers or their stand-in, and the catalog that they install from.
type flux struct {
	env  *clustertest.Env
	real bool

	catalog   *charttest.Catalog
	url       string
	manifests sync.Map
}

// underEachFlux runs the test against the stand-in, and against the real controllers if they are given.
func underEachFlux(t *testing.T, test func(t *testing.T, f *flux)) {
	t.Run("stand-in", func(t *testing.T) {
		f := &flux{env: shared.Get(t), catalog: charttest.NewCatalog(t)}
		f.env.RunStandIns(t, standin.HelmControllerWith(func(chart, version string) string {
			manifest, _ := f.manifests.LoadOrStore(chart+" "+version, "")
			return manifest.(string)
		}))
		test(t, f)
	})
	t.Run("real", func(t *testing.T) {
		dir := os.Getenv(fluxVariable)
		if dir == "" {
			t.Skipf("set %s to a folder with helm-controller, source-controller and their CRDs to run this test",
				fluxVariable)
		}
		// The cluster is new, because HelmReleases that other tests left would keep the controllers busy.
		f := &flux{env: clustertest.Start(t, clustertest.Options{}), real: true, catalog: charttest.NewCatalog(t)}
		f.url = charttest.Serve(t, f.catalog)
		f.startControllers(t, dir)
		test(t, f)
	})
}

func (f *flux) startControllers(t *testing.T, dir string) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
	if len(paths) == 0 {
		t.Fatalf("%s names %s, which has no CRDs in *.yaml", fluxVariable, dir)
	}
	for _, path := range paths {
		definition, err := os.ReadFile(path)
		clustertest.Must(t, err)
		clustertest.Must(t, f.env.InstallCRDs(t.Context(), definition))
	}
	storage := freeAddress(t)
	f.start(t, filepath.Join(dir, "source-controller"),
		"--storage-path="+t.TempDir(), "--storage-addr="+storage, "--storage-adv-addr="+storage)
	f.start(t, filepath.Join(dir, "helm-controller"), "--requeue-dependency=1s", "--concurrent=20")
}

// start runs a controller until the test ends. Its addresses would default to all interfaces.
func (f *flux) start(t *testing.T, program string, args ...string) {
	cmd := exec.Command(program, append(args, "--metrics-addr="+freeAddress(t), "--health-addr="+freeAddress(t))...)
	cmd.Env = f.env.Admin().Environ()
	controller, err := process.Start(cmd, filepath.Join(t.TempDir(), "log"))
	clustertest.Must(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the log of %s ends with:\n%s", program, controller.LogTail())
		}
		controller.Kill()
	})
}

func freeAddress(t *testing.T) string {
	address, err := localcluster.FreeAddress()
	clustertest.Must(t, err)
	return address.String()
}

// publish adds a chart with that manifest. Call it before addRepository.
func (f *flux) publish(t *testing.T, chart, version, manifest string) {
	f.manifests.Store(chart+" "+version, manifest)
	f.catalog.Publish(t, charttest.Of(chart, version, charttest.Files{"templates/all.yaml": manifest}))
}

// addRepository makes the catalog known in the rig's namespace, as stable.
func (f *flux) addRepository(r *contract.Rig) {
	if f.real {
		r.Seed(r.Stub("source.toolkit.fluxcd.io/v1", "HelmRepository", "stable"), `{}`,
			fmt.Sprintf(`{"interval":"1h","url":%q}`, f.url))
	}
}
