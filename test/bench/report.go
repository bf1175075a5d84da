package main

import (
	"fmt"
	"io"
	"time"

	"github.com/release-operator/release-operator/internal/dev/localcluster"
)

const mebibyte = 1 << 20

// cost is what one piece of work took. cpu and peak are zero where no operator ran.
type cost struct {
	time     time.Duration
	requests localcluster.Requests
	cpu      time.Duration
	peak     uint64
}

type measurement struct {
	work string
	cost
}

type verdict struct {
	target, measured string
	met              bool
}

type report struct {
	measurements []measurement
	verdicts     []verdict
}

func (r *report) record(work string, c cost) {
	r.measurements = append(r.measurements, measurement{work, c})
}

func (r *report) judge(target string, met bool, format string, args ...any) {
	r.verdicts = append(r.verdicts, verdict{target, fmt.Sprintf(format, args...), met})
}

// print writes Markdown tables.
func (r *report) print(out io.Writer) {
	fmt.Fprint(out, "\n| Work | Time | Requests | Writes | Reviews | Lease and watches | CPU | Peak memory |\n|---|--:|--:|--:|--:|--:|--:|--:|\n")
	for _, m := range r.measurements {
		cpu, peak := "", ""
		if m.peak > 0 {
			cpu, peak = seconds(m.cpu), fmt.Sprintf("%d MiB", m.peak/mebibyte)
		}
		fmt.Fprintf(out, "| %s | %s | %d | %d | %d | %d | %s | %s |\n", m.work, seconds(m.time), len(m.requests), len(m.requests.Writes()),
			len(m.requests.Where(localcluster.Request.IsReview)), len(m.requests.Where(localcluster.Request.IsUpkeep)), cpu, peak)
	}

	fmt.Fprint(out, "\n| Target | Measured | Verdict |\n|---|---|---|\n")
	for _, v := range r.verdicts {
		word := "missed"
		if v.met {
			word = "met"
		}
		fmt.Fprintf(out, "| %s | %s | %s |\n", v.target, v.measured, word)
	}

	fmt.Fprint(out, "\nRequests by kind:\n\n")
	for _, m := range r.measurements {
		if len(m.requests) > 0 {
			fmt.Fprintf(out, "- %s: %s\n", m.work, m.requests)
		}
	}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

func ratio[N ~int | ~int64](a, b N) float64 { return float64(a) / float64(b) }
