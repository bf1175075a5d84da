package batch

import (
	"slices"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/message"
)

const (
	// recordSteps is roughly how many writes of the record a batch of any size needs to issue its runs. Each write
	// stores the whole object, so one write for each run would be quadratic.
	recordSteps = 50
	// maxIssued limits the runs issued in one reconcile, so that a large batch does not occupy a worker for long.
	maxIssued = 100
)

// Schedule decides what is to be done for one batch. It keeps nothing of the fleet that changes.
//
// A run starts in three writes: its Job is made suspended, the record names
// that very Job, and then the Job is resumed. The first and the last can be
// repeated, and the second has a resource version as its precondition. So a
// crash at any point neither repeats a run nor loses it.
type Schedule struct {
	Now time.Time

	batch *Batch
	job   *v1alpha1.ReleaseJob
	// blocker keeps further runs from starting.
	blocker message.Problem
	objects []*RunObjects
	// unreadable is true while the runs' objects cannot be read.
	unreadable bool
	// clusters is nil until SetClusters has been called.
	clusters []string
	// events is nil until SetEvents has been called.
	events *JobEvents
}

// NewSchedule returns the schedule of a batch. job is the release's job that its runs execute. If blocker exists,
// job may be nil and no further run starts.
func NewSchedule(batch *Batch, job *v1alpha1.ReleaseJob, blocker message.Problem, now time.Time) *Schedule {
	return &Schedule{Now: now, batch: batch, job: job, blocker: blocker}
}

// Batch is the object that the schedule was made for.
func (s *Schedule) Batch() *v1alpha1.ReleaseBatch { return s.batch.ReleaseBatch }

// ID is the value of the batch-id label of the batch's objects.
func (s *Schedule) ID() string { return s.batch.ID }

// SetObjects sets the objects of the runs, by index. Any element may be nil, and the schedule keeps the slice. A cause
// other than "" says why they cannot be read.
func (s *Schedule) SetObjects(objects []*RunObjects, cause string) {
	s.objects, s.unreadable = objects, cause != ""
	if s.unreadable {
		s.blocker = message.New(v1alpha1.ReasonJobsUnreadable, cause)
	}
}

// Objects returns one run's objects. The result is never nil, and must not be changed.
func (s *Schedule) Objects(index int) *RunObjects {
	if index >= len(s.objects) || s.objects[index] == nil {
		return &noObjects
	}
	return s.objects[index]
}

var noObjects RunObjects

// Saw replaces what is known of one run's objects.
func (s *Schedule) Saw(index int, objects RunObjects) {
	s.objects = append(s.objects, make([]*RunObjects, max(0, index+1-len(s.objects)))...)
	s.objects[index] = &objects
}

// Wrote replaces the batch with the API server's reply to a write.
func (s *Schedule) Wrote(object *v1alpha1.ReleaseBatch) { s.batch = Parse(object) }

// Pace returns the shortest time between two status writes that only report progress. It is longer for large batches.
func (s *Schedule) Pace() time.Duration {
	return max(time.Second, time.Duration(len(s.batch.runs()))*5*time.Millisecond)
}

func (s *Schedule) stopped(index int) bool {
	spec := &s.batch.Spec
	return spec.Stop || index < len(spec.Runs) && spec.Runs[index].Stop
}

func (s *Schedule) parallelism() int {
	if s.batch.Spec.Parallelism == nil {
		return 1
	}
	return int(*s.batch.Spec.Parallelism)
}

// slots returns the held runs, and how many more runs may be under way.
func (s *Schedule) slots() (held []int, free int) {
	// Nothing runs until status says that the batch has begun, because a removed record is rebuilt from status.
	if b := s.batch; b.record == nil || b.Finished() || b.repaired || b.Status.StartTime == nil || s.blocker.Exists() {
		return nil, 0
	}
	free = s.parallelism()
	for i, run := range s.batch.record.Runs {
		switch objects := s.Objects(i); {
		case objects.busy() || run.missing(objects):
			free--
		case run.held(objects) && !objects.Job.Leaving && !s.stopped(i):
			held = append(held, i)
		}
	}
	return held, max(0, free)
}

// upcoming returns the waiting runs that are to be issued now.
func (s *Schedule) upcoming() []int {
	held, free := s.slots()
	if free <= len(held) {
		return nil
	}
	runs := s.batch.record.Runs
	want := min(maxIssued, max(free-len(held), (len(runs)+recordSteps-1)/recordSteps))
	var upcoming []int
	for i := 0; i < len(runs) && len(upcoming) < want; i++ {
		if runs[i].State == runWaiting && !s.stopped(i) {
			upcoming = append(upcoming, i)
		}
	}
	return upcoming
}

// ToPrepare returns the runs whose Jobs are to be made, suspended.
func (s *Schedule) ToPrepare() []DesiredRun {
	var desiredRuns []DesiredRun
	for _, i := range s.upcoming() {
		if objects := s.Objects(i); objects.Job == nil && len(objects.Pods) == 0 && s.refusal(i) == "" {
			desiredRuns = append(desiredRuns, s.desired(i))
		}
	}
	return desiredRuns
}

func (s *Schedule) starting() []int {
	held, free := s.slots()
	return held[:min(len(held), free)]
}

// ToStart returns the runs whose Jobs are to be resumed. One with ports waits for its Service.
func (s *Schedule) ToStart() []int {
	return slices.DeleteFunc(s.starting(), func(i int) bool {
		objects := s.Objects(i)
		return objects.Job.HasPorts && objects.Service == nil
	})
}

// ToServe returns the runs whose Service is missing. With all, it also returns those that have one.
func (s *Schedule) ToServe(all bool) []int {
	running := s.where(func(run runRecord, objects *RunObjects) bool {
		return run.State == runIssued && objects.jobIs(v1alpha1.PhaseRunning)
	})
	return slices.DeleteFunc(append(running, s.starting()...), func(i int) bool {
		objects := s.Objects(i)
		return !objects.Job.HasPorts || !all && objects.Service != nil && objects.Service.Owner == s.batch.UID
	})
}

// ToUnserve returns the runs that have ended and still have a Service.
func (s *Schedule) ToUnserve() []int {
	return s.where(func(run runRecord, objects *RunObjects) bool {
		ended := run.State.finished() || objects.Job != nil && objects.Job.Phase.Finished()
		return ended && objects.Service != nil && !objects.Service.Leaving
	})
}

// ToEnd returns the runs that the record shows as finished, but whose Job could still run.
func (s *Schedule) ToEnd() []int {
	return s.where(func(run runRecord, objects *RunObjects) bool {
		return run.State.finished() && objects.Job != nil && !objects.Job.Phase.Finished() && !objects.Job.Leaving
	})
}

// ToAdopt returns the runs whose Jobs have lost their owner, as in a restore.
func (s *Schedule) ToAdopt() []int {
	return s.where(func(run runRecord, objects *RunObjects) bool {
		job := objects.Job
		return job != nil && job.Owner != s.batch.UID && !job.Leaving && (job.Phase.Finished() || !run.State.finished())
	})
}

func (s *Schedule) where(match func(runRecord, *RunObjects) bool) []int {
	if s.batch.record == nil || s.batch.repaired || s.unreadable {
		return nil
	}
	var indexes []int
	for i, run := range s.batch.record.Runs {
		if match(run, s.Objects(i)) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
