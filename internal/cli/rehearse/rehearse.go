// Package rehearse renders the apps of a rollout, as each of its clusters would get them.
package rehearse

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"

	"github.com/release-operator/release-operator/internal/cli/lint/render"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/forecast"
	"github.com/release-operator/release-operator/internal/plan/move"
)

// clustersAtOnce bounds the reads of values.
const clustersAtOnce = 16

// ReadData reads the keys of a Secret or a ConfigMap of the management cluster.
type ReadData func(ctx context.Context, kind string, key types.NamespacedName) (map[string][]byte, error)

// trial is an app of one cluster, on one of the Kubernetes versions that it meets there.
type trial struct {
	forecast.Meeting
	cluster *fleet.Cluster
	install render.Install
	// invalid says why the operator or Flux would not get as far as the chart, and doubt why its values could not be read.
	invalid, doubt string
}

// Rollout renders the apps for each hop that a plan has yet to make.
func Rollout(ctx context.Context, v plan.View, answer report.RolloutPlan, read ReadData, renderer *render.Renderer) *report.Rehearsal {
	byCluster := make([][]trial, len(answer.Clusters))
	var group errgroup.Group
	group.SetLimit(clustersAtOnce)
	for i, planned := range answer.Clusters {
		tenant := v.Tenant(types.NamespacedName{Namespace: planned.Namespace, Name: planned.Name})
		if tenant == nil || len(tenant.Objects) == 0 {
			continue
		}
		hops := report.Each(planned.Changes, func(c report.HopChange) move.Change { return move.Change{To: c.To, Kubernetes: c.Kubernetes} })
		values := newClusterValues(v, tenant, read)
		meetings := forecast.RouteMeetings(v, answer.Name, tenant.Objects[0], hops)
		group.Go(func() error {
			byCluster[i] = report.Each(meetings, func(meeting forecast.Meeting) trial { return values.trialOf(ctx, meeting) })
			return nil
		})
	}
	_ = group.Wait() // Errors are part of the trials.

	trials := slices.Concat(byCluster...)
	var installs []render.Install
	for _, t := range trials {
		if t.invalid == "" && t.doubt == "" {
			installs = append(installs, t.install)
		}
	}
	outcomes := renderer.Render(ctx, installs)
	found := &report.Rehearsal{Renderings: len(outcomes), Findings: []report.AppFinding{}}
	for _, own := range byCluster {
		addFindings(found, own, outcomes)
	}
	return found
}

// addFindings adds those of one cluster. It names each version of an app once, unless a later finding is more certain.
func addFindings(found *report.Rehearsal, trials []trial, outcomes map[render.Install]render.Outcome) {
	if len(trials) > 0 {
		found.Clusters++
	}
	reported := map[[2]string]string{}
	for _, t := range trials {
		finding, doubt := t.judge(outcomes[t.install].Failure)
		if doubt != "" && !slices.Contains(found.Doubts, doubt) {
			found.Doubts = append(found.Doubts, doubt)
		}
		key := [2]string{finding.App, finding.Version}
		if finding.Message != "" && reported[key] != report.FindingError && reported[key] != finding.Severity {
			reported[key] = finding.Severity
			found.Add(finding, report.PathOf(t.cluster.Namespace, t.cluster.Name))
		}
	}
}

// judge returns a finding without a message if there is nothing to report. The failure may be nil.
func (t trial) judge(failure *render.Failure) (_ report.AppFinding, doubt string) {
	finding := report.AppFinding{
		Severity: report.FindingError, App: t.App.Name, Version: cmp.Or(t.install.Chart.Version, t.App.Version),
		Kubernetes: t.install.Kubernetes, Message: t.invalid,
	}
	if failure == nil || t.invalid != "" || t.doubt != "" {
		return finding, t.doubt
	}
	if failure.Step == render.Download {
		return finding, failure.String()
	}
	if finding.Message = failure.String(); failure.Step == render.Catalog {
		finding.Message += ", and the operator's namespace has no HelmRepository of that name with a usable URL"
	} else if t.Why != "" {
		finding.Message += "; they meet since " + t.Why
	}
	if failure.Unknown != "" {
		finding.Severity = report.FindingWarning
	}
	return finding, ""
}
