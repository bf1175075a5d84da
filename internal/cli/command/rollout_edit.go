package command

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/cli/spelling"
)

// rolloutEdit is a command that changes one rollout.
type rolloutEdit struct {
	use, short string
	args       int
	// apply changes the rollout, and says what that does. args follow the rollout's name.
	apply func(rollout *v1alpha1.ReleaseRollout, args []string) (string, error)
}

func newRolloutEdits() []*cobra.Command {
	return report.Each([]rolloutEdit{
		{"approve ROLLOUT WAVE", "Let a wave that needs an approval start", 2, approveWave},
		{"pause ROLLOUT", "Start no more clusters; those under way go on", 1, setPaused(true, "is paused")},
		{"resume ROLLOUT", "Let a paused rollout go on", 1, setPaused(false, "is not paused any more")},
		{"retry ROLLOUT", "Try the clusters that failed or were not reached again", 1, retryRollout},
	}, rolloutEdit.command)
}

func (e rolloutEdit) command() *cobra.Command {
	cmd := &cobra.Command{Use: e.use, Short: e.short, Args: argCount(e.args, e.args)}
	query := addQueryFlags(cmd)
	cmd.ValidArgsFunction = query.completeFrom(1, rolloutNames)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target, err := query.Connect(cmd.Context(), query.context)
		if err != nil {
			return err
		}
		var result string
		err = target.EditRollout(cmd.Context(), args[0], func(rollout *v1alpha1.ReleaseRollout) (err error) {
			result, err = e.apply(rollout, args[1:])
			return err
		})
		if err == nil {
			fmt.Fprintln(cmd.OutOrStdout(), printer.Safe("Rollout "+args[0]+" "+result+"."))
		}
		return err
	}
	return cmd
}

func approveWave(rollout *v1alpha1.ReleaseRollout, args []string) (string, error) {
	name, waves := args[0], report.Each(rollout.Spec.Waves, func(wave v1alpha1.Wave) string { return wave.Name })
	switch at := slices.Index(waves, name); {
	case at < 0:
		return "", fmt.Errorf("rollout %s has no wave %s%s", rollout.Name, name, spelling.Suggest(name, waves))
	case !rollout.Spec.Waves[at].Approval:
		return "needs no approval for wave " + name, nil
	case !slices.Contains(rollout.Spec.Approved, name):
		rollout.Spec.Approved = append(rollout.Spec.Approved, name)
	}
	return "may start wave " + name, nil
}

func setPaused(paused bool, result string) func(*v1alpha1.ReleaseRollout, []string) (string, error) {
	return func(rollout *v1alpha1.ReleaseRollout, _ []string) (string, error) {
		rollout.Spec.Paused = paused
		return result, nil
	}
}

func retryRollout(rollout *v1alpha1.ReleaseRollout, _ []string) (string, error) {
	if rollout.Status.Failed == 0 && rollout.Status.Phase != v1alpha1.RolloutIncomplete {
		return "", errors.New("rollout " + rollout.Name + " has no failed cluster, and has not ended incomplete")
	}
	metav1.SetMetaDataAnnotation(&rollout.ObjectMeta, v1alpha1.AnnotationRetry, time.Now().UTC().Format(time.RFC3339Nano))
	return "will try its failed and unreached clusters again", nil
}
