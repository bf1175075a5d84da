package command

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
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
deprecated, has been unused for long enough, and is not above its provider's lowest active release.

It exits 1 if a release may be archived, and 2 if that cannot be told of some release. With one
context out of reach, no release is archivable.`,
		Example: `  release-operator archivable
  release-operator archivable --context eu --context us --unused-for 30d
  release-operator archivable -o json | jq -r '.releases[] | select(.verdict == "Archivable") | .name'`,
		Args:              arguments(0, 0),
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
		archive := report.Archivable(readSites(cmd.Context(), flags, *contexts), time.Duration(unusedFor))
		if err := show(cmd, output, archive, drawArchive); err != nil {
			return err
		}
		err := conclude(cmd, archive.Basis, countVerdicts(archive, upgrade.Archivable) > 0)
		if countVerdicts(archive, upgrade.ArchiveUnknown) > 0 {
			return errCouldNotTell
		}
		return err
	}
	return cmd
}

func readSites(ctx context.Context, flags *connect.Flags, contexts []string) []upgrade.Site {
	sites := make([]upgrade.Site, len(contexts))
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
		})
	}
	reading.Wait()
	return sites
}

func countVerdicts(archive report.Archive, verdict upgrade.ArchiveVerdict) int {
	return len(slices.DeleteFunc(slices.Clone(archive.Releases), func(release report.Archival) bool { return release.Verdict != verdict }))
}

func drawArchive(s *printer.Printer, archive report.Archive) {
	if len(archive.Releases) == 0 {
		s.Linef("Found no releases.")
		return
	}
	s.Table([]string{"RELEASE", "VERDICT", "REASON"}, rowsOf(archive.Releases, func(release report.Archival) []printer.Span {
		if len(archive.Contexts) > 1 && release.Context != "" {
			release.Message = release.Context + ": " + release.Message
		}
		return []printer.Span{printer.Plain.Of(release.Name), word(release.Verdict), printer.Plain.Of(release.Message)}
	}))
	s.Gap()
	s.Linef("%d archivable, %d to keep, %d unknown.",
		countVerdicts(archive, upgrade.Archivable), countVerdicts(archive, upgrade.Keep), countVerdicts(archive, upgrade.ArchiveUnknown))
}

// period is a duration that may start with days, which Go's cannot.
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
