// Package buildinfo says which build of the program this is.
package buildinfo

import (
	"cmp"
	"runtime/debug"
	"strings"
)

// What the program says of itself.
const (
	Name        = "release-operator"
	Description = "Runs the components of platform releases, and never removes what a cluster needs."
	Source      = "https://github.com/release-operator/release-operator"
)

// version is set by the linker in `make dist` and in the image.
var version string

// Version has no leading v. Without the linker's word it is what Go recorded.
func Version() string {
	recorded := ""
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		recorded = info.Main.Version
	}
	return strings.TrimPrefix(cmp.Or(version, recorded, "0.0.0-dev"), "v")
}

// Commit is the Git revision, or "n/a" for a build from outside a clone.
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
