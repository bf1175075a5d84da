package report

import (
	"maps"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
)

func (e explainer) cluster(cluster *plan.Cluster) Node {
	held := e.HoldsOf(cluster)
	node := Node{Kind: cluster.Kind, Name: path(cluster.Namespace, cluster.Name), Tone: ToneGood, Message: "holds " + Count(len(held), "release")}
	switch {
	case cluster.Release == "":
		node.Tone = ToneInfo
		node.Because = append(node.Because, Node{Tone: ToneInfo, Message: "it has no release label"})
	case len(e.ReleasesOf(cluster)) == 0:
		node.Tone = ToneBad
		message := "it names release " + cluster.Release + ", which does not exist"
		node.Because = append(node.Because, Node{Tone: ToneBad, Reason: v1alpha1.ReasonReleaseNotFound, Message: message})
	}
	for _, name := range slices.Sorted(maps.Keys(held)) {
		release, _ := Describe(e.View, name)
		hold, ready := explainHold(held[name]), readiness(release)
		hold.Kind, hold.Name, hold.Tone = KindRelease, name, ready.Tone
		hold.Message = "the cluster holds it, because " + hold.Message
		hold.Because = []Node{ready}
		if release.PastEndOfLife {
			hold.Tone = ToneBad
			hold.Because = append(hold.Because, Node{Tone: ToneBad, Reason: v1alpha1.ReasonEndOfLife, Message: "it is past its end of life"})
		}
		if held[name].Reason == v1alpha1.HolderReleaseLabel && node.Tone != ToneBad {
			node.Tone = hold.Tone
		}
		node.Because = append(node.Because, hold)
	}
	return node
}
