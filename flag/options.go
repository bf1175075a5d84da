// Package flag reads the daemon's options from its command line, its config
// files and the environment. docs/reference/configuration.md describes them.
package flag

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/release-operator/release-operator/internal/apps"
	"github.com/release-operator/release-operator/internal/daemon/server"
	"github.com/release-operator/release-operator/internal/delivery/backends"
	"github.com/release-operator/release-operator/internal/inventory"
	"github.com/release-operator/release-operator/internal/plan/move"
)

// debugHost is fixed, as in v4. The profiler has no authentication, so it stays on loopback.
const debugHost = "127.0.0.1:6060"

// Options are the daemon's validated settings.
type Options struct {
	Server         server.Settings
	Inventory      inventory.Settings
	Delivery       backends.Config
	LeaderElection bool
	// Drivers are those with which rollouts may change clusters.
	Drivers []move.Driver
	Apps    apps.Settings
	// Warnings describe options that were given but have no effect.
	Warnings []string

	connection connection
}

// Register adds the daemon's flags to the set. Call the result once the set is
// parsed: it applies the config files and then the environment.
func Register(flags *pflag.FlagSet) func() (Options, error) {
	v := define(flags)
	return func() (Options, error) {
		for _, path := range v.findFiles() {
			if err := v.readFile(path); err != nil {
				return Options{}, err
			}
		}
		if err := v.readEnvironment(); err != nil {
			return Options{}, err
		}
		return v.options()
	}
}

func (v *values) options() (Options, error) {
	_, wrongApps := v.Apps.Clusters()
	if err := errors.Join(v.checkServer(), v.checkPolicy(), v.checkDelivery(), wrongApps, v.connection.check()); err != nil {
		return Options{}, err
	}
	v.Inventory.Namespace = v.Delivery.Namespace
	if v.debug {
		v.Server.DebugAddress = &url.URL{Scheme: "http", Host: debugHost}
	}
	return v.Options, nil
}

func (v *values) checkServer() error {
	if v.Server.Address == nil {
		return fmt.Errorf("%s must not be empty", keyAddress)
	}
	metrics := v.Server.MetricsAddress
	secure := v.Server.Address.Scheme == "https" || metrics != nil && metrics.Scheme == "https"
	if secure && (v.Server.CertificateFile == "" || v.Server.KeyFile == "") {
		return fmt.Errorf("an https address needs %s and %s", keyCertificate, keyKey)
	}
	if !secure && v.Server.CertificateFile != "" {
		v.warn("%s has no effect: no address starts with https://", keyCertificate)
	}
	return nil
}

func (v *values) checkPolicy() error {
	policy := v.Inventory.Policy
	return errors.Join(notNegative(keyGrace, policy.Grace), notNegative(keyLimit, policy.Limit),
		notNegative(keyUpgradeHold, policy.UpgradeHold))
}

func notNegative[N ~int | ~int64](key string, value N) error {
	if value < 0 {
		return fmt.Errorf("%s is %v, and must not be negative", key, value)
	}
	return nil
}

func (v *values) checkDelivery() error {
	if problems := validation.IsDNS1123Label(v.Delivery.Namespace); len(problems) > 0 {
		return fmt.Errorf("%s is %q: %s", keyNamespace, v.Delivery.Namespace, strings.Join(problems, "; "))
	}
	if names := backends.Names(); !slices.Contains(names, v.Delivery.Backend) {
		return fmt.Errorf("service.delivery.backend is %q, and must be one of %s",
			v.Delivery.Backend, strings.Join(names, ", "))
	}
	account := v.Delivery.ServiceAccount
	if problems := validation.IsDNS1123Subdomain(account); account != "" && len(problems) > 0 {
		return fmt.Errorf("service.delivery.serviceaccount is %q: %s", account, strings.Join(problems, "; "))
	}
	return v.Delivery.Helm.Validate()
}

func (v *values) warn(format string, args ...any) {
	v.Warnings = append(v.Warnings, fmt.Sprintf(format, args...))
}

// Defaults returns the daemon's default options, and the flags that change them, for a command to choose from.
func Defaults() (*Options, *pflag.FlagSet) {
	v := define(pflag.NewFlagSet("", pflag.ContinueOnError))
	return &v.Options, v.flags
}

// sharedKeys are the settings that a command must share with the daemon to reach the same decisions.
var sharedKeys = []string{
	keyNamespace, keyGrace, keyLimit, keyUpgradeHold, keySources, keyDrivers,
	"service.delivery.backend", "service.delivery.skipconfig",
}

// RegisterShared adds the daemon's flags that affect a command's answer. Call the result with the text of the daemon's
// config file, or with nil. Here flags win over the file, so that users can try other settings.
func RegisterShared(flags *pflag.FlagSet) func(config []byte) (Options, error) {
	_, given := Defaults()
	for _, key := range sharedKeys {
		flags.AddFlag(given.Lookup(key))
	}
	return func(config []byte) (Options, error) {
		v := define(pflag.NewFlagSet("", pflag.ContinueOnError))
		root, err := parseYAML(config)
		if err == nil {
			err = v.readDocument("config.yml", root)
		}
		if err != nil {
			return Options{}, fmt.Errorf("the operator's config.yml: %w", err)
		}
		for _, key := range sharedKeys {
			if flag := given.Lookup(key); flag.Changed {
				err = errors.Join(err, v.flags.Set(key, flag.Value.String()))
			}
		}
		v.Inventory.Namespace = v.Delivery.Namespace
		return v.Options, errors.Join(err, v.checkPolicy())
	}
}
