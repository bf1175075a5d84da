package simulation

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var removeGuards = flag.Bool("remove-guards", false, "take out every guard in turn, not only a few")

// alwaysRemoved are taken out on every run: one guard each of plan, of a handler and of the live read.
var alwaysRemoved = []string{"upgrade hold", "cache is asked again for a component", "snapshots expire"}

// guard is a piece of the operator's source, and what it would be without the safeguard.
type guard struct{ name, file, with, without string }

const (
	collectFile = "service/controller/resource/component/collect.go"
	protectFile = "service/controller/resource/release/finalizer.go"
)

var guards = []guard{
	{
		"doubt removes no component", "internal/plan/need.go", "if v.inDoubt() {\n\t\treturn InDoubt",
		"if false {\n\t\treturn InDoubt",
	},
	{"doubt is not unused", "internal/plan/usage.go", "if v.inDoubt() {", "if false {"},
	{"doubt prunes no tenant", "internal/plan/tenants.go", "case holds || v.inDoubt():", "case holds:"},
	{"component is read live", collectFile, "verdict.State != plan.Due {", "false {"},
	{
		"cache is asked again for a component", collectFile,
		"case h.Decide(decided.Name).Collection.State != plan.Due:", "case false:",
	},
	{"release is read live", protectFile, "return unheld(live, release)", "return nil"},
	{"cache is asked again for a release", protectFile, "err == nil && h.mayFinalize(release)", "err == nil"},
	{"snapshots expire", "internal/inventory/live.go", "f.now().Sub(f.last.finished) > SnapshotLifetime", "false"},
	{"deleted release stays while used", "internal/plan/usage.go", "case r.forced():", "case r.DeletionTimestamp != nil:"},
	{"grace", "internal/plan/collect.go", "case !started || v.Now.Before(verdict.DueAt):", "case false:"},
	{
		"grace resets", "internal/plan/collect.go", "verdict.GCState = component.GCState{}",
		"verdict.GCState.Approved = false",
	},
	{"budget", "internal/plan/collect.go", "return c.Unneeded > limit &&", "return false &&"},
	{"budget sticks", "internal/plan/collect.go", "= gcState.AwaitingApproval || overBudget", "= overBudget"},
	{
		"the rest are held before the approved go", "internal/plan/collect.go",
		"case overBudget && counts.Unheld > 0:", "case false:",
	},
	{"dependents go first", "internal/plan/collect.go", "case len(dependents) > 0:", "case false:"},
	{
		"paused component stays", "internal/plan/collect.go", "case observed.Paused && state == \"\":\n\t\treturn Collection{State: Paused,", "case observed.Paused && state == \"\":\n\t\treturn Collection{DueAt: v.Now, State: Due,",
	},
	{"paused release keeps its components", "internal/plan/need.go", "ref.release.paused() ||", ""},
	{"upgrade hold", "internal/plan/tenants.go", "case v.Now.Before(until):", "case false:"},
	{"upgrading cluster holds", "internal/plan/tenants.go", "HolderUpgrading}, upgrading", "HolderUpgrading}, false"},
	{"tenants are stored", "internal/plan/tenants.go", "next[tenantOf(cluster.Ref)] = time.Time{}", "_ = cluster"},
	{"scheduled upgrade holds", "internal/plan/usage.go", "return c.Matches(c.target, id)", "return false"},
	{
		"lost release keeps its components", "internal/plan/need.go",
		"if !observed.GCState.Approved && v.IsMissing(user) {", "if false {",
	},
}

var violationLine = regexp.MustCompile(`violation: .*\n.*`)

func TestTheListOfGuardsMatchesTheSource(t *testing.T) {
	for _, g := range guards {
		if _, source := g.source(); strings.Count(source, g.with) != 1 {
			t.Errorf("%s: %s must have %q exactly once", g.name, g.file, g.with)
		}
	}
}

// Each removal compiles the operator again, so only a few are made unless -remove-guards is set.
func TestRemovingAGuardCausesAViolation(t *testing.T) {
	chosen := slices.DeleteFunc(slices.Clone(guards), func(g guard) bool {
		return !*removeGuards && !slices.Contains(alwaysRemoved, g.name)
	})
	if len(chosen) < len(alwaysRemoved) {
		t.Fatalf("only %d of the guards %q exist", len(chosen), alwaysRemoved)
	}
	for _, g := range chosen {
		t.Run(g.name, func(t *testing.T) {
			path, source := g.source()
			output := simulateWith(t, path, strings.Replace(source, g.with, g.without, 1))
			if !violationLine.Match(output) {
				t.Fatalf("no violation was found:\n%s", output)
			}
			t.Logf("%s", violationLine.Find(output))
		})
	}
}

func (g guard) source() (path, text string) {
	path = must(filepath.Abs(filepath.Join("..", "..", g.file)))
	return path, string(must(os.ReadFile(path)))
}

// simulateWith runs the histories with one file replaced, and leaves the checkout as it is.
func simulateWith(t *testing.T, path, source string) []byte {
	changed, overlay := filepath.Join(t.TempDir(), "changed.go"), filepath.Join(t.TempDir(), "overlay.json")
	replacements := must(json.Marshal(map[string]map[string]string{"Replace": {path: changed}}))
	for name, content := range map[string][]byte{changed: []byte(source), overlay: replacements} {
		if err := os.WriteFile(name, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	output, _ := exec.Command("go", "test", "-overlay", overlay, "-vet=off", "-run",
		"TestRandomHistories", ".", "-histories=10000").CombinedOutput()
	return output
}
