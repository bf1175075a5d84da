package command

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/cli/connect"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/cli/spelling"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// asking is the flags of a command that asks one cluster.
type asking struct {
	*connect.Flags
	context string
	// workloads makes a read include the components' workloads.
	workloads bool
}

func addAsking(cmd *cobra.Command) *asking {
	a := &asking{Flags: connect.Register(cmd.Flags())}
	cmd.Flags().StringVar(&a.context, "context", "", "kubeconfig context, as for kubectl")
	completeClusterFlags(cmd, a.Flags)
	return a
}

func (a *asking) read(cmd *cobra.Command) (plan.View, *connect.Target, error) {
	target, err := a.Connect(cmd.Context(), a.context)
	if err != nil {
		return plan.View{}, nil, err
	}
	fleet, err := target.Read(cmd.Context(), a.workloads)
	if err != nil {
		return plan.View{}, nil, err
	}
	return fleet.At(time.Now()), target, nil
}

// view reads the cluster, and owns up to settings that had to be assumed.
func (a *asking) view(cmd *cobra.Command) (plan.View, *connect.Target, error) {
	view, target, err := a.read(cmd)
	if err == nil {
		noteAssumptions(cmd, target, view)
	}
	return view, target, err
}

// noteAssumptions is silent where the settings cannot matter.
func noteAssumptions(cmd *cobra.Command, target *connect.Target, view plan.View) {
	if target.Assumed != "" && len(view.Components()) > 0 {
		policy := target.Inventory.Policy
		note(cmd, "%s; assuming back end %s in namespace %s, grace %s, limit %d, upgrade hold %s", target.Assumed,
			target.Delivery.Backend, target.Delivery.Namespace, message.Duration(policy.Grace), policy.Limit, message.Duration(policy.UpgradeHold))
	}
}

// releaseCalled takes a release's name, or its version where only one release has that.
func releaseCalled(view plan.View, name string) (*v1alpha1.Release, error) {
	switch names := view.ReleasesCalled(name); len(names) {
	case 0:
		message := "there is no release " + name
		if clusters := plan.Distinct(view.ClustersOn(name)); len(clusters) > 0 {
			return nil, fmt.Errorf("%s, although it is named by %s", message, report.Count(len(clusters), "cluster"))
		}
		return nil, errors.New(message + spelling.Suggest(name, releaseNames(view)))
	case 1:
		return view.Release(names[0]), nil
	default:
		return nil, fmt.Errorf("%s can mean %s; give the full name", name, strings.Join(names, " or "))
	}
}

// arguments says how a command is used when their number is wrong.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("got %s; the usage is: %s", report.Count(len(args), "argument"), cmd.UseLine())
		}
		return nil
	}
}
