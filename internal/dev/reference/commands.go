package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/release-operator/release-operator/flag"
	"github.com/release-operator/release-operator/internal/buildinfo"
	"github.com/release-operator/release-operator/internal/cli/command"
)

// settings are the flags of the daemon.
var _, settings = flag.Defaults()

func writeSettings(w io.Writer) error {
	fmt.Fprintln(w)
	settings.VisitAll(func(f *pflag.Flag) { fmt.Fprintln(w, flagLine(f.Name, f)) })
	return nil
}

func writeCommands(w io.Writer) error {
	cobra.EnableCommandSorting = false
	writeCommand(w, command.NewRoot(buildinfo.Name), map[string]bool{})
	return nil
}

// writeCommand explains a flag where it first appears, and later only names it.
func writeCommand(w io.Writer, cmd *cobra.Command, explained map[string]bool) {
	for _, child := range cmd.Commands() {
		writeCommand(w, child, explained)
	}
	if cmd.HasSubCommands() {
		return
	}
	cmd.DisableFlagsInUseLine = true
	name, usage := strings.TrimPrefix(cmd.CommandPath(), buildinfo.Name+" "), strings.TrimPrefix(cmd.UseLine(), buildinfo.Name+" ")
	fmt.Fprintf(w, "\n## %s\n\n`%s`\n\n%s\n", name, usage, cmp.Or(cmd.Long, cmd.Short+"."))
	var lines, repeated []string
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		name := "--" + f.Name
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		switch line := flagLine(name, f); {
		case f.Hidden, settings.Lookup(f.Name) != nil: // The page on configuration has the operator's own.
		case explained[line]:
			repeated = append(repeated, "--"+f.Name)
		default:
			explained[line] = true
			lines = append(lines, line)
		}
	})
	if len(repeated) > 0 {
		lines = append(lines, "- "+codeList(repeated))
	}
	if len(lines) > 0 {
		fmt.Fprintf(w, "\n%s\n", strings.Join(lines, "\n"))
	}
}

func flagLine(name string, f *pflag.Flag) string {
	_, usage := pflag.UnquoteUsage(f)
	if slices.Contains([]string{"", "false", "[]"}, f.DefValue) {
		return fmt.Sprintf("- `%s`: %s", name, usage)
	}
	return fmt.Sprintf("- `%s` (`%s`): %s", name, f.DefValue, usage)
}
