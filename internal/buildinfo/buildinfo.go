// Package buildinfo says which build of the program this is.
package buildinfo

import (
	"cmp"
	"runtime/debug"
	"strings"
)

// The program's name, description and source repository.
const (
	Name        = "release-operator"
	Description = "Runs the components of platform releases, and never removes what a cluster needs."
	Source      = "https://github.com/release-operator/release-operator"
)

// version is set by the linker in `make dist` and in the image.
var version string

// Version returns the version without a leading v: the one set by the linker, or else the one that Go recorded.
func Version() string {
	recorded := ""
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		recorded = info.Main.Version
	}
	return strings.TrimPrefix(cmp.Or(version, recorded, "0.0.0-dev"), "v")
}

// Commit returns the Git revision, or "n/a" for a build from outside a clone.
func Commit() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
	}
	return "n/a"
}
