package command

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/cli/connect"
	"github.com/release-operator/release-operator/internal/cli/printer"
	"github.com/release-operator/release-operator/internal/cli/report"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/message"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
)

const oneDay = 24 * time.Hour

func newArchivable() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "archivable",
		Short: "Say which releases may be archived, over several management clusters",
		Long: `Give a verdict and a reason for each release. One may be archived when, in every context, it is
deprecated, has been unused for long enough, is no hop that a cluster still needs, and is not above
its provider's lowest active release.

It exits 1 if a release may be archived, and 2 if that cannot be told of some release. With one
context out of reach, no release is archivable.`,
		Example: `  release-operator archivable
  release-operator archivable --context eu --context us --unused-for 30d
  release-operator archivable -o json | jq -r '.releases[] | select(.verdict == "Archivable") | .name'`,
		Args:              argCount(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	unusedFor := period(7 * oneDay)
	cmd.Flags().Var(&unusedFor, "unused-for", "how long a release must have been unused, such as 30d or 12h")
	contexts := cmd.Flags().StringSlice("context", nil, "kubeconfig context, as for kubectl; may be repeated")
	output, flags := addFormat(cmd), connect.Register(cmd.Flags())
	completeClusterFlags(cmd, flags)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if len(*contexts) == 0 {
			*contexts = []string{""}
		}
		archive := report.Archivable(readContexts(cmd, flags, *contexts), time.Duration(unusedFor))
		counts := countVerdicts(archive)
		err := respond(cmd, output, archive, drawArchive, archive.Basis, counts[upgrade.Archivable] > 0)
		if counts[upgrade.ArchiveUnknown] > 0 && (err == nil || errors.Is(err, errFinding)) {
			return errCouldNotTell
		}
		return err
	}
	return cmd
}

func readContexts(cmd *cobra.Command, flags *connect.Flags, contexts []string) []upgrade.Site {
	ctx, sites, pruned := cmd.Context(), make([]upgrade.Site, len(contexts)), make([]bool, len(contexts))
	var reading sync.WaitGroup
	for i, name := range contexts {
		reading.Go(func() {
			var fleet *plan.Fleet
			target, err := flags.Connect(ctx, name)
			if err == nil {
				name = target.Context
				fleet, err = target.Read(ctx, false)
			}
			if err != nil {
				fleet = plan.NewFleet(plan.DefaultPolicy())
				fleet.SetDoubt("the cluster", err.Error())
			}
			sites[i] = upgrade.Site{Name: cmp.Or(name, "the current context"), View: fleet.At(time.Now())}
			pruned[i] = err == nil && target.PrunesUpgradeFrom(ctx, sites[i].View)
		})
	}
	stopProgress := flags.ShowProgress(cmd.ErrOrStderr())
	reading.Wait()
	stopProgress()
	for i, site := range sites {
		if pruned[i] {
			note(cmd, "%s: %s", site.Name, upgradeFromPruned)
		}
	}
	return sites
}

func countVerdicts(archive report.Archive) map[upgrade.ArchiveVerdict]int {
	counts := map[upgrade.ArchiveVerdict]int{}
	for _, release := range archive.Releases {
		counts[release.Verdict]++
	}
	return counts
}

func drawArchive(p *printer.Printer, archive report.Archive) {
	if len(archive.Releases) == 0 {
		drawNone(p, archive.Basis, "Found no releases.")
		return
	}
	p.Table([]string{"RELEASE", "VERDICT", "REASON"}, report.Each(archive.Releases, func(release report.Archival) row {
		if len(archive.Contexts) > 1 && release.Context != "" {
			release.Message = release.Context + ": " + release.Message
		}
		return plain(release.Name).Add(coloured(release.Verdict)).Text(release.Message)
	}))
	p.Gap()
	counts := countVerdicts(archive)
	p.Linef("%d archivable, %d to keep, %d unknown.",
		counts[upgrade.Archivable], counts[upgrade.Keep], counts[upgrade.ArchiveUnknown])
}

// period is a duration flag that also accepts days, as in 7d12h.
type period time.Duration

var leadingDays = regexp.MustCompile(`^(\d{1,4})d(.*)$`)

func (p *period) String() string { return message.Duration(time.Duration(*p)) }
func (*period) Type() string     { return "duration" }

func (p *period) Set(text string) error {
	days := 0
	if parts := leadingDays.FindStringSubmatch(text); parts != nil {
		days, _ = strconv.Atoi(parts[1]) // The pattern admits only digits.
		text = cmp.Or(parts[2], "0")
	}
	rest, err := time.ParseDuration(text)
	total := time.Duration(days)*oneDay + rest
	if err != nil || rest < 0 || total < 0 {
		return errors.New("want a duration such as 7d, 36h or 0")
	}
	*p = period(total)
	return nil
}
