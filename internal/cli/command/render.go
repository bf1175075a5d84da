package command

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/flag"
	"github.com/release-operator/release-operator/internal/cli/connect"
	"github.com/release-operator/release-operator/internal/cli/lint/render"
	"github.com/release-operator/release-operator/internal/cli/rehearse"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/delivery/backends"
	"github.com/release-operator/release-operator/internal/delivery/helm/catalog"
	"github.com/release-operator/release-operator/internal/delivery/tracked"
	"github.com/release-operator/release-operator/internal/plan"
)

// catalogFlags say where charts are.
type catalogFlags struct {
	catalogs    map[string]string
	credentials string
	// options are set by those of the daemon's flags that the command has borrowed.
	options *flag.Options
	daemon  *pflag.FlagSet
}

func addCatalogFlags(cmd *cobra.Command, purpose string) *catalogFlags {
	f, flags := &catalogFlags{}, cmd.Flags()
	flags.StringToStringVar(&f.catalogs, "catalogs", nil, purpose+"each catalog's URL or folder, as `name=URL,...`")
	flags.StringVar(&f.credentials, "credentials", "", purpose+"a `folder` with files named like the keys of the operator's credentials Secret")
	f.options, f.daemon = flag.Defaults()
	f.borrow(cmd, "service.delivery.sizelimit", purpose+"the largest archive, and a fifth of the largest index")
	return f
}

func (f *catalogFlags) borrow(cmd *cobra.Command, name, usage string) {
	f.daemon.Lookup(name).Usage = usage
	cmd.Flags().AddFlag(f.daemon.Lookup(name))
}

// open returns the catalogs of the flags, and the others that they do not replace.
func (f *catalogFlags) open(others map[string]string) (*catalog.Set, error) {
	keys, err := readCredentials(f.credentials)
	if err != nil {
		return nil, fmt.Errorf("--credentials: %w", err)
	}
	config := catalog.Config{
		URLs: map[string]string{}, Timeout: f.options.Delivery.Helm.PullTimeout, SizeLimit: f.options.Delivery.Helm.SizeLimit,
		Access: func(_ context.Context, name string) (catalog.Access, error) {
			return catalog.ReadAccess(keys, name), nil
		},
	}
	maps.Copy(config.URLs, others)
	for name, address := range f.catalogs {
		if absolute, err := filepath.Abs(address); err == nil && isFolder(address) {
			address = absolute
		}
		config.URLs[strings.TrimSpace(name)] = address
	}
	return catalog.New(config)
}

// renderFlags are the options of --render.
type renderFlags struct {
	*catalogFlags
	enabled bool
}

func addRenderFlags(cmd *cobra.Command, usage string) *renderFlags {
	f := &renderFlags{catalogFlags: addCatalogFlags(cmd, "for --render: ")}
	cmd.Flags().BoolVar(&f.enabled, "render", false, usage)
	f.borrow(cmd, "service.delivery.rendermemory", "for --render: the memory to render one chart")
	f.borrow(cmd, "service.delivery.rendertimeout", "for --render: the time to render one chart")
	return f
}

func (f *renderFlags) check() error {
	switch limits := f.options.Delivery.Helm; {
	case !f.enabled && (len(f.catalogs) > 0 || f.credentials != ""):
		return errors.New("--catalogs and --credentials need --render")
	case f.enabled && (limits.SizeLimit <= 0 || limits.Render.Memory <= 0 || limits.Render.Time <= 0):
		return errors.New("--service.delivery.sizelimit, .rendermemory and .rendertimeout must be positive")
	}
	return nil
}

// addLintRenderFlags also adds what lint cannot read from a cluster.
func addLintRenderFlags(cmd *cobra.Command) *renderFlags {
	f := addRenderFlags(cmd, "fetch and render each deployed chart")
	f.borrow(cmd, "service.namespace", "for --render: the operator's namespace, where a chart goes by default")
	f.borrow(cmd, "service.delivery.backend", "for --render: the operator's back end: app, flux or helm")
	return f
}

// renderer returns that of lint, or nil without --render.
func (f *renderFlags) renderer() (*render.Renderer, error) {
	switch err := f.check(); {
	case err != nil || !f.enabled:
		return nil, err
	case len(f.catalogs) == 0:
		return nil, errors.New("--render needs --catalogs, as in --catalogs stable=https://charts.example.com")
	case !slices.Contains(backends.Names(), f.options.Delivery.Backend):
		return nil, errors.New("--service.delivery.backend must be app, flux or helm")
	}
	renderer, err := f.newRenderer(nil)
	renderer.Namespace, renderer.Apps = f.options.Delivery.Namespace, f.options.Delivery.Backend == backends.App
	return renderer, err
}

// rehearse adds to a plan what rendering its apps shows. --catalogs wins over the cluster's HelmRepositories.
func (f *renderFlags) rehearse(ctx context.Context, view plan.View, target *connect.Target, answer *report.RolloutPlan) error {
	urls, err := target.AppCatalogs(ctx)
	if err != nil && len(f.catalogs) == 0 {
		return err
	}
	maps.DeleteFunc(urls, func(name, url string) bool { // One that no app needs must not stop the command.
		_, err := catalog.New(catalog.Config{URLs: map[string]string{name: url}})
		return err != nil
	})
	renderer, err := f.newRenderer(urls)
	if err != nil {
		return err
	}
	answer.Rehearsal = rehearse.Rollout(ctx, view, *answer, func(ctx context.Context, kind string, key types.NamespacedName) (map[string][]byte, error) {
		ctx, cancel := context.WithTimeout(ctx, target.Timeout)
		defer cancel()
		return tracked.Config{Client: target.Client, Namespace: key.Namespace}.ReadData(ctx, kind, key.Name)
	}, renderer)
	return ctx.Err()
}

func (f *renderFlags) newRenderer(urls map[string]string) (*render.Renderer, error) {
	catalogs, err := f.open(urls)
	return &render.Renderer{Catalogs: catalogs, Limits: f.options.Delivery.Helm.Render}, err
}

// readCredentials reads a folder as the data of a Secret.
func readCredentials(folder string) (map[string][]byte, error) {
	if folder == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(folder)
	keys := map[string][]byte{}
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); err == nil && !isFolder(path) {
			keys[entry.Name()], err = os.ReadFile(path)
		}
	}
	return keys, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
