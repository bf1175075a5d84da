package rollout

import (
	"fmt"

	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/record"
)

// Tasks returns what to do to clusters once the step's record is stored.
func (s *Step) Tasks() []move.Task {
	if s.standstill.Exists() {
		return nil
	}
	tasks := make([]move.Task, 0, len(s.Record.Clusters))
	for _, w := range s.waves {
		for _, m := range w.members {
			if s.isRecorded(m) && (m.Stage == record.Starting || m.Stage == record.Upgrading && s.needsRead(m)) {
				tasks = append(tasks, s.taskOf(w, m))
			}
		}
	}
	return tasks
}

// needsRead reports whether only a live read can tell if an upgrade was reverted or has failed. The cache may be
// behind, and does not have a Giant Swarm cluster's App.
func (s *Step) needsRead(m *member) bool {
	return !s.relate(m, m.To).on ||
		m.LooksDoneSince == 0 && move.DriverOf(m.cluster) == move.GiantSwarm && move.WhoWrites(m.cluster, s.inputs.Drivers) == ""
}

func (s *Step) taskOf(w *wave, m *member) move.Task {
	task := move.Task{
		ID: m.tenant.ID, Change: s.changeOf(m, m.From, m.To), Progress: m.Cluster, ResourceVersion: m.cluster.ResourceVersion,
	}
	task.Marker = fmt.Sprintf("%s %s %d %s", s.Rollout.Name, s.Record.ID, s.Record.Retries, task.Version)
	task.InTime = s.Now.Before(m.Since.Time().Add(s.timeout()))
	task.MayWrite = task.Starts() && task.InTime && s.mayWrite(w, m)
	// If this operator has not tried in time, as after an outage, the cluster starts anew instead.
	if last := s.inputs.Outcomes[m.tenant.ID]; !task.InTime && last.InTime && last.Since == m.Since {
		task.TimedOut = s.timedOut(m)
	}
	if move.WhoWrites(m.cluster, s.inputs.Drivers) != "" {
		task.Driver, task.MayWrite = move.Label, false // Reading the label needs no permission of a driver's.
	}
	return task
}

func (s *Step) changeOf(m *member, from, to string) move.Change {
	return move.NewChange(s.View, m.cluster, from, to, s.Pinned(to))
}
