package connect

import (
	"context"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/drivers"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
)

// concurrentDryRuns keeps a check of the whole fleet from flooding Cluster API's webhook.
const concurrentDryRuns = 8

// DryRun adds a check to the preflight of each cluster with a ClusterClass: would the API server and its webhooks take
// the hop's patch? Nothing is stored. A preflight that has failed already is left as it is.
func (t *Target) DryRun(ctx context.Context, view plan.View, answers []report.Upgrade) {
	clusters := map[report.Object]*fleet.Cluster{}
	for _, cluster := range view.DistinctClusters() {
		clusters[report.ObjectOf(cluster.Ref)] = cluster
	}
	var running errgroup.Group
	running.SetLimit(concurrentDryRuns)
	driver := drivers.New(t.Client, t.Inventory)
	for i, answer := range answers {
		cluster, content := clusters[answer.Cluster.Object], view.Parsed(answer.To)
		if answer.Outcome == upgrade.Fail || content == nil || move.DriverOf(cluster) != move.Topology {
			continue
		}
		change := move.NewChange(view, cluster, answer.Cluster.Release, answer.To, content)
		running.Go(func() error {
			ctx, cancel := context.WithTimeout(ctx, t.Timeout)
			defer cancel()
			outcome, text := judgeDryRun(driver.DryRun(ctx, change))
			answers[i].Add(upgrade.Check{Name: "DryRun", Outcome: outcome, Message: text})
			return nil
		})
	}
	_ = running.Wait() // A failure is the answer of a check.
}

func judgeDryRun(err error) (upgrade.Outcome, string) {
	switch {
	case err == nil:
		return upgrade.Pass, "the API server would take the change of its label and topology"
	case apierrors.IsForbidden(err) && strings.Contains(err.Error(), "cannot patch resource"): // Admission may say Forbidden too.
		return upgrade.Warning, "you may not patch the cluster, so the change of its topology was not tried"
	case drivers.IsRefusal(err):
		return upgrade.Fail, err.Error()
	}
	return upgrade.Undecided, err.Error()
}
