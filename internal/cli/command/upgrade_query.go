package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/cli/spelling"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
)

const (
	upgradeArgumentsHelp = `CLUSTER is NAME or NAMESPACE/NAME. -l and --all leave out the clusters that name no release, are of
another provider, or have reached the target. RELEASE is a name, or a version as the cluster's label
would have it. Without --to, it is the newest active release of each cluster's provider.`

	upgradeFromPruned = "the cluster has an old Release CRD, which drops upgradeFrom, so paths do not obey it; " +
		"apply the output of `release-operator crds`, and then the releases again"
)

// upgradeQuery holds the flags of a command that asks about the upgrade of one cluster, or of several.
type upgradeQuery struct {
	*clusterQuery
	output           *format
	target, selector string
	all              bool
}

func addUpgradeFlags(cmd *cobra.Command) *upgradeQuery {
	q := &upgradeQuery{output: addFormat(cmd), clusterQuery: addQueryFlags(cmd)}
	cmd.Flags().StringVar(&q.target, "to", "", "the release to upgrade to; by default the newest active one")
	cmd.Flags().StringVarP(&q.selector, "selector", "l", "", "ask about the clusters with these labels, as for kubectl")
	cmd.Flags().BoolVar(&q.all, "all", false, "ask about all clusters")
	cmd.Args, cmd.ValidArgsFunction = argCount(0, 1), q.completeFrom(1, clusterNames)
	completeFlag(cmd, "to", q.completeFrom(-1, report.ReleaseNames))
	return q
}

// choose reads the fleet, and returns the cluster that the argument names, or else those that the flags select.
func (q *upgradeQuery) choose(cmd *cobra.Command, args []string) (plan.View, []*plan.Cluster, error) {
	selector, err := labels.Parse(q.selector)
	if err != nil {
		return plan.View{}, nil, fmt.Errorf("%q is not a label selector: %w", q.selector, err)
	}
	named, selected := len(args) == 1, !selector.Empty()
	switch {
	case named && (selected || q.all) || !named && selected == q.all:
		return plan.View{}, nil, errors.New("give one of a cluster's name, -l SELECTOR and --all")
	case q.target == "" && cmd.Flags().Changed("to"): // A script's unset variable must not mean the newest release.
		return plan.View{}, nil, errors.New("--to must name the release to upgrade to")
	}
	view, target, err := q.view(cmd)
	if err != nil {
		return view, nil, err
	}
	if target.PrunesUpgradeFrom(cmd.Context(), view) {
		note(cmd, "%s", upgradeFromPruned)
	}
	if named {
		cluster, err := findCluster(view, args[0])
		return view, []*plan.Cluster{cluster}, err
	}
	clusters := slices.DeleteFunc(plan.Distinct(view.DistinctClusters()), func(cluster *plan.Cluster) bool {
		return !selector.Matches(labels.Set(cluster.Labels))
	})
	if len(clusters) == 0 && selected && view.Doubt() == "" {
		return view, nil, errors.New("no cluster matches " + q.selector)
	}
	return view, clusters, q.checkTarget(view)
}

// checkTarget returns an error if --to matches no release at all.
func (q *upgradeQuery) checkTarget(view plan.View) error {
	if q.target == "" || len(view.ReleasesCalled(q.target)) > 0 {
		return nil
	}
	_, err := findRelease(view, q.target)
	return err
}

func findCluster(view plan.View, name string) (*plan.Cluster, error) {
	switch clusters := view.ClustersCalled(name); {
	case len(clusters) == 1:
		return clusters[0], nil
	case len(clusters) > 1:
		paths := report.Each(clusters, func(cluster *plan.Cluster) string { return cluster.Namespace + "/" + cluster.Name })
		return nil, fmt.Errorf("%s can mean %s; give the namespace too", name, strings.Join(paths, " or "))
	case view.Doubt() != "":
		return nil, fmt.Errorf("found no cluster %s, but %s", name, view.Doubt())
	}
	return nil, errors.New("there is no cluster " + name + spelling.Suggest(name, clusterNames(view)))
}

// respondWithOutcome is like respond, for an answer whose outcome sets the exit code.
func respondWithOutcome[A any](
	cmd *cobra.Command, f *format, answer A, draw drawFunc[A], basis report.Basis, outcome upgrade.Outcome,
) error {
	err := respond(cmd, f, answer, draw, basis, outcome == upgrade.Fail)
	if outcome == upgrade.Undecided {
		return cmp.Or(err, errCouldNotTell)
	}
	return err
}

// describePath returns a path on one line, or only its ends if there are no hops.
func describePath(from report.Cluster, hops []report.Hop, to string) string {
	names := report.Each(hops, func(hop report.Hop) string { return hop.Release })
	if len(hops) == 0 {
		names = []string{orDash(to)}
	}
	return orDash(from.Release) + " -> " + strings.Join(names, " -> ")
}

// clusterGroup is clusters that got the same answer.
type clusterGroup[Answer report.Upgrade | report.Way] struct {
	answer   Answer
	clusters []report.Cluster
}

func (g clusterGroup[Answer]) names() string {
	return message.FirstFew(g.clusters, ", ", report.Cluster.Path)
}

// groupAlike groups the answers that have the same key, so that a large fleet fits a screen.
func groupAlike[Answer report.Upgrade | report.Way](
	answers []Answer, identify func(Answer) (cluster report.Cluster, key string),
) (groups []clusterGroup[Answer]) {
	index := map[string]int{}
	for _, answer := range answers {
		cluster, key := identify(answer)
		at, found := index[key]
		if !found {
			at, index[key] = len(groups), len(groups)
			groups = append(groups, clusterGroup[Answer]{answer: answer})
		}
		groups[at].clusters = append(groups[at].clusters, cluster)
	}
	return groups
}

func drawLeftOut(p *printer.Printer, leftOut []report.Cluster) {
	if len(leftOut) > 0 {
		p.Linef("Left out %s with no release, of another provider, or at or past the target.",
			report.Count(len(leftOut), "cluster"))
	}
}
