package command

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/buildinfo"
)

// The names under which kubectl looks for a plugin, and for that plugin's completion.
const (
	pluginProgram     = "kubectl-release"
	completionProgram = "kubectl_complete-release"
	pluginCommand     = "kubectl release"
)

func programName(path string) string {
	return strings.TrimSuffix(filepath.Base(path), ".exe")
}

func asPluginCompletion(args []string) []string {
	if programName(args[0]) != completionProgram {
		return args
	}
	return append([]string{pluginProgram, cobra.ShellCompRequestCmd}, args[1:]...)
}

// renameForPlugin makes the help show commands as "kubectl release ...".
func renameForPlugin(root *cobra.Command) {
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: pluginCommand}
	for _, cmd := range root.Commands() {
		cmd.Example = strings.ReplaceAll(cmd.Example, buildinfo.Name+" ", pluginCommand+" ")
	}
}
