// Package command is the command line. Its commands format what plan says and decide nothing.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/buildinfo"
)

// The exit codes of every command.
const (
	exitFine         = 0
	exitFinding      = 1
	exitCouldNotTell = 2
)

// A command that has printed its answer returns one of these to set the exit
// code. Any other error is printed, and exits as exitCouldNotTell.
var (
	errFinding      = errors.New("the answer is a finding")
	errCouldNotTell = errors.New("the answer is incomplete")
)

// The headings under which help lists the commands.
const (
	groupAsk = "ask"
	groupRun = "run"
)

// Run runs a command line, whose first word is the program, and gives its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRoot(args[0])
	root.SetArgs(args[1:])
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return exitFine
	case errors.Is(err, errFinding):
		return exitFinding
	case errors.Is(err, errCouldNotTell):
		return exitCouldNotTell
	default:
		fmt.Fprintln(stderr, "Error:", err)
		return exitCouldNotTell
	}
}

func newRoot(program string) *cobra.Command {
	root := &cobra.Command{
		Use:           buildinfo.Name,
		Short:         buildinfo.Description,
		Long:          buildinfo.Description + "\n\nExit codes: 0 is fine, 1 is a finding, 2 is an error or \"could not tell\".",
		Version:       buildinfo.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if strings.TrimSuffix(filepath.Base(program), ".exe") == "kubectl-release" {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl release"}
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
	})

	addGroup(root, &cobra.Group{ID: groupAsk, Title: "Ask:"})

	addGroup(root, &cobra.Group{ID: groupRun, Title: "Run:"},
		newDaemon(),
		newCRDs(),
		newDemo(),
	)

	root.AddCommand(newVersion())
	return root
}

func addGroup(root *cobra.Command, group *cobra.Group, commands ...*cobra.Command) {
	root.AddGroup(group)
	for _, cmd := range commands {
		cmd.GroupID = group.ID
		root.AddCommand(cmd)
	}
}
