package upgrade_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/upgrade"
)

// parseReleases reads releases from "NAME STATE [KUBERNETES [UPGRADEFROM]]". The state may also be "deleted" or
// "ended", for an active release that is being deleted or is past its end of life.
func parseReleases(lines ...string) (releases []*v1alpha1.Release) {
	for _, line := range lines {
		words := append(strings.SplitN(line, " ", 4), "", "")
		r := &v1alpha1.Release{ObjectMeta: metav1.ObjectMeta{Name: words[0]}}
		r.Spec.State, r.Spec.UpgradeFrom = v1alpha1.ReleaseState(words[1]), words[3]
		switch past := metav1.NewTime(today.AddDate(-1, 0, 0)); words[1] {
		case "deleted":
			r.Spec.State, r.DeletionTimestamp = v1alpha1.StateActive, &past
		case "ended":
			r.Spec.State, r.Spec.EndOfLifeDate = v1alpha1.StateActive, &past
		}
		if words[2] != "" {
			r.Spec.Components = []v1alpha1.ReleaseSpecComponent{{Name: "kubernetes", Version: words[2]}}
		}
		releases = append(releases, r)
	}
	return releases
}

func TestFind(t *testing.T) {
	// Each case asks for the path from its first release to its last.
	for name, test := range map[string]struct {
		releases      []string
		want, wantErr string
	}{
		"one hop":     {releases: []string{"v1.0.0 deprecated", "v1.5.0 active", "v2.1.0 active"}, want: "v2.1.0"},
		"every major": {releases: []string{"v1.0.0 active", "v2.0.0 active", "v3.0.0 active"}, want: "v2.0.0 v3.0.0"},
		"every Kubernetes minor": {
			releases: []string{"v1.0.0 active 1.30.0", "v1.1.0 active 1.31.0", "v1.2.0 active 1.32.0"},
			want:     "v1.1.0 v1.2.0",
		},
		"upgradeFrom": {
			releases: []string{"v1.0.0 active", "v1.1.0 active", "v1.9.0 active", "v2.0.0 active  ~1.1"},
			want:     "v1.1.0 v2.0.0",
		},
		"the highest, by version and not by name": {
			releases: []string{"v1.0.0 active", "v2.9.0 active", "v2.10.0 active", "v3.0.0 active"}, want: "v2.10.0 v3.0.0",
		},
		"active before highest": {
			releases: []string{"v1.0.0 active", "v2.0.0 active", "v2.1.0 deprecated", "v3.0.0 active"}, want: "v2.0.0 v3.0.0",
		},
		"fewest before active": {
			releases: []string{
				"v1.0.0 active", "v2.0.0 active", "v2.1.0 deprecated", "v2.2.0 active  >=2", "v3.0.0 active  >=2.1",
			},
			want: "v2.1.0 v3.0.0",
		},
		"a preview may be the end":     {releases: []string{"v1.0.0 active", "v2.0.0 preview"}, want: "v2.0.0"},
		"to a release with a provider": {releases: []string{"v1.0.0 active", "aws-2.0.0 active"}, want: "aws-2.0.0"},
		"what cannot be a hop": {
			releases: []string{
				"a-1.0.0 active", "a-2.0.0 wip", "a-2.1.0 preview", "a-2.2.0 deleted", "b-2.3.0 active", "a-3.0.0 active",
			},
			wantErr: "no releases lead from a-1.0.0 to a-3.0.0, and going straight there skips a major",
		},
		"a hop without Kubernetes hides no skipped minor": {
			releases: []string{"v1.0.0 active 1.30.0", "v1.1.0 active", "v1.2.0 active 1.32.0"},
			wantErr:  "skips a Kubernetes minor",
		},
		"Kubernetes goes back": {releases: []string{"v1.0.0 active 1.31.0", "v2.0.0 active 1.30.0"}, wantErr: "goes back"},
		"a wrong range":        {releases: []string{"v1.0.0 active", "v2.0.0 active  soon"}, wantErr: `"soon" is not a range`},
		"a deprecated end":     {releases: []string{"v1.0.0 active", "v2.0.0 deprecated"}, wantErr: "is deprecated"},
		"a deleted end":        {releases: []string{"v1.0.0 active", "v2.0.0 deleted"}, wantErr: "is being deleted"},
		"another provider":     {releases: []string{"aws-1.0.0 active", "eks-2.0.0 active"}, wantErr: "different providers"},
		"a downgrade":          {releases: []string{"v2.0.0 active", "v1.0.0 active"}, wantErr: "is not higher"},
		"no version":           {releases: []string{"v1.0.0 active", "edge active"}, wantErr: "named after a version"},
	} {
		releases := parseReleases(test.releases...)
		hops, err := upgrade.NewPaths(releases).Find(releases[0].Name, releases[len(releases)-1].Name)
		if strings.Join(hops, " ") != test.want || !strings.Contains(fmt.Sprint(err), cmp.Or(test.wantErr, "<nil>")) {
			t.Errorf("%s: got %v, %v", name, hops, err)
		}
	}
}

// randomRelease is a release as plain numbers, so that the search below shares no rule with the finder.
type randomRelease struct {
	major, minor, kubernetes int
	// leastIndex is the position, in ascending order, of the lowest release that may move straight to this one.
	leastIndex int
	state      string
}

func (r randomRelease) name() string { return fmt.Sprintf("v%d.%d.0", r.major, r.minor) }

// bruteForce tries every subset of the releases between two, and returns the names on the best path.
func bruteForce(all []randomRelease, from, to int) (best []string) {
	var bestCost []int
	for between := range 1 << (to - from - 1) {
		var names []string
		cost, at, allowed := []int{0, 0}, from, all[to].state != "deprecated"
		for i := from + 1; i <= to; i++ {
			if i < to && between>>(i-from-1)&1 == 0 {
				continue
			}
			step := all[i].kubernetes - all[at].kubernetes
			allowed = allowed && all[i].major-all[at].major <= 1 && (step == 0 || step == 1) &&
				at >= all[i].leastIndex && (i == to || all[i].state != "wip")
			cost[0]++
			cost[1] += strings.Count(all[i].state, "deprecated")
			names, cost, at = append(names, all[i].name()), append(cost, -i), i
		}
		if allowed && (best == nil || slices.Compare(cost, bestCost) < 0) {
			best, bestCost = names, cost
		}
	}
	return best
}

func randomReleases(random *rand.Rand) (all []randomRelease, lines []string) {
	pick := func(choices ...int) int { return choices[random.IntN(len(choices))] }
	r := randomRelease{major: 1, kubernetes: 20}
	for i := range 9 {
		r.major, r.minor, r.kubernetes = r.major+pick(0, 0, 1), i, r.kubernetes+pick(-1, 0, 0, 0, 0, 1, 1)
		r.state = []string{"active", "deprecated", "wip"}[pick(0, 0, 0, 1, 1, 2)]
		r.leastIndex = pick(0, 0, random.IntN(i+1))
		all = append(all, r)
		lines = append(lines, fmt.Sprintf("%s %s 1.%d.0 >=%s", r.name(), r.state, r.kubernetes, all[r.leastIndex].name()))
	}
	random.Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
	return all, lines
}

func TestFindAgreesWithBruteForce(t *testing.T) {
	t.Parallel()
	byLength := map[int]int{}
	for seed := range uint64(200) {
		all, lines := randomReleases(rand.New(rand.NewPCG(seed, 0)))
		paths := upgrade.NewPaths(parseReleases(lines...))
		for to := range all {
			for from := range to {
				got, err := paths.Find(all[from].name(), all[to].name())
				if want := bruteForce(all, from, to); !slices.Equal(got, want) || (err == nil) != (want != nil) {
					t.Fatalf("seed %d, from %s among %q: got %v, %v; want %v", seed, all[from].name(), lines, got, err, want)
				}
				byLength[len(got)]++
			}
		}
	}
	if byLength[0] == 0 || byLength[4] == 0 {
		t.Errorf("the cases must include long paths and missing ones, and have these lengths: %v", byLength)
	}
}
