package upgrade

import (
	"github.com/release-operator/release-operator/internal/plan/record"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// settled fails while an upgrade is under way, and warns of what else would make a rollout wait.
func (u *upgrade) settled() (Outcome, string) {
	status := u.StatusOf(u.cluster)
	switch underWay := u.underWay(); {
	case underWay != "":
		return Fail, underWay
	case status.Terminating:
		return Warning, "it is being deleted"
	case status.Paused:
		return Warning, "it is paused"
	case u.cluster.HasSchedule() && !u.cluster.Matches(version.Identify(u.cluster.Scheduled), u.to.id):
		return Warning, "an upgrade to " + u.cluster.Scheduled + " is scheduled"
	case status.Unhealthy != "":
		return Warning, status.Unhealthy
	case u.Doubt() != "":
		return Warning, "no upgrade is seen to be under way, but " + u.Doubt()
	}
	return Pass, "no other upgrade is seen to be under way or scheduled"
}

// underWay is like UnderWay, but also goes by what rollouts have recorded.
func (u *upgrade) underWay() string {
	id, proven := record.IDOf(u.cluster.Namespace, u.cluster.Name), false
	for _, rollout := range u.rollouts() {
		progress, reached := rollout.Record.Clusters[id], ""
		switch {
		case progress.Stage.UnderWay():
			return "rollout " + rollout.Name + " has it under way"
		case progress.Stage == record.Done:
			reached = rollout.Spec.Release
		case progress.Stage == record.Joined && progress.Hopped:
			reached = progress.From
		}
		proven = proven || u.from != nil && u.from.Name == reached
	}
	if proven {
		return u.StatusOf(u.cluster).Busy
	}
	return UnderWay(u.View, u.cluster)
}
