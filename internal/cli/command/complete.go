package command

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/delivery/backends"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/connect"
)

// completionTimeout keeps a shell from hanging on a cluster that is away.
const completionTimeout = 3 * time.Second

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, complete))
}

func completeClusterFlags(cmd *cobra.Command, flags *connect.Flags) {
	completeFlag(cmd, "context", func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return startingWith(typed, flags.Contexts()), cobra.ShellCompDirectiveNoFileComp
	})
	completeFlag(cmd, "service.delivery.backend", cobra.FixedCompletions(backends.Names(), cobra.ShellCompDirectiveNoFileComp))
}

// completeFrom offers names from the cluster, until the command has that many arguments.
func (a *asking) completeFrom(most int, names ...func(plan.View) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if most >= 0 && len(args) >= most {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		if !cmd.Flags().Changed("timeout") {
			a.Timeout = completionTimeout
		}
		a.workloads = false
		view, _, err := a.read(cmd)
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		var candidates []string
		for _, of := range names {
			candidates = append(candidates, of(view)...)
		}
		return startingWith(typed, candidates), cobra.ShellCompDirectiveNoFileComp
	}
}

// startingWith leaves out names that a shell would take for more than a word.
func startingWith(typed string, candidates []string) []string {
	return slices.DeleteFunc(candidates, func(candidate string) bool {
		return !strings.HasPrefix(candidate, typed) || candidate != printer.Safe(candidate) || strings.ContainsAny(candidate, " $`'\"\\;&|<>()*?!")
	})
}

func releaseNames(view plan.View) []string {
	var names []string
	for _, release := range view.Releases() {
		names = append(names, release.Name)
	}
	return names
}

func clusterNames(view plan.View) []string {
	var names []string
	for _, cluster := range plan.Distinct(view.Clusters()) {
		names = append(names, cluster.Name)
		if cluster.Namespace != "" {
			names = append(names, cluster.Namespace+"/"+cluster.Name)
		}
	}
	return names
}

func componentNames(view plan.View) []string { return view.Components() }
