package batch_test

import (
	"flag"
	"fmt"
	"maps"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/batch"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// batchModel is an API server with one batch. It keeps every earlier state, for a stale cache to show.
type batchModel struct {
	t       *rapid.T
	now     time.Time
	batches []*v1alpha1.ReleaseBatch
	jobs    []map[string]batch.RunJob
	uids    int
	starts  map[int]int
	// disturbed is true once something has been taken away, so that an outcome may be lost.
	disturbed bool
}

func (m *batchModel) batch() *v1alpha1.ReleaseBatch { return m.batches[len(m.batches)-1] }
func (m *batchModel) live() map[string]batch.RunJob { return m.jobs[len(m.jobs)-1] }

func (m *batchModel) uid() types.UID {
	m.uids++
	return types.UID(fmt.Sprint(m.uids))
}

func (m *batchModel) editBatch(edit func(*v1alpha1.ReleaseBatch)) {
	next := m.batch().DeepCopy()
	edit(next)
	m.batches = append(m.batches, next)
}

func (m *batchModel) editJobs(edit func(map[string]batch.RunJob)) {
	next := maps.Clone(m.live())
	edit(next)
	m.jobs = append(m.jobs, next)
}

func objectsOf(jobs map[string]batch.RunJob, name string, confirmed bool) batch.RunObjects {
	if job, found := jobs[name]; found {
		return batch.RunObjects{Job: &job, Confirmed: confirmed}
	}
	return batch.RunObjects{Confirmed: confirmed}
}

// reconcile does as the handlers do, on states that lag so far behind, and crashes after so many writes.
func (m *batchModel) reconcile(batchLag, jobLag, writes int) {
	seen := m.batches[max(0, len(m.batches)-1-batchLag)]
	s := batch.NewSchedule(batch.Parse(seen), &v1alpha1.ReleaseJob{Name: "probe", Image: "probe:1"},
		message.Problem{}, m.now)
	for i := range seen.Spec.Runs {
		s.Saw(i, objectsOf(m.jobs[max(0, len(m.jobs)-1-jobLag)], s.ObjectName(i), false))
	}
	alive := func() bool { writes--; return writes >= 0 }

	for _, run := range s.ToPrepare() {
		if _, exists := m.live()[run.Name]; !exists && alive() {
			m.editJobs(func(jobs map[string]batch.RunJob) {
				jobs[run.Name] = batch.RunJob{UID: m.uid(), Phase: v1alpha1.PhaseWaiting}
			})
		}
		s.Saw(run.Index, objectsOf(m.live(), run.Name, false))
	}
	for _, i := range s.Unconfirmed() {
		s.Saw(i, objectsOf(m.live(), s.ObjectName(i), true))
	}
	if record := s.NextRecord(true); record != "" {
		if seen != m.batch() || !alive() {
			return
		}
		m.editBatch(func(b *v1alpha1.ReleaseBatch) { b.Annotations = map[string]string{v1alpha1.AnnotationRecord: record} })
		s.Wrote(m.batch())
	}
	for _, i := range s.ToStart() {
		if alive() {
			m.start(i, s.ObjectName(i), s.Objects(i).Job.UID)
		}
	}
	if s.Batch() == m.batch() && alive() {
		m.editBatch(func(b *v1alpha1.ReleaseBatch) { b.Status = s.Status("") })
	}
}

func (m *batchModel) start(index int, name string, uid types.UID) {
	if job := m.live()[name]; job.UID == uid && job.Phase == v1alpha1.PhaseWaiting {
		m.editJobs(func(jobs map[string]batch.RunJob) { jobs[name] = batch.RunJob{UID: uid, Phase: v1alpha1.PhaseRunning} })
		if m.starts[index]++; m.starts[index] > 1 {
			m.t.Fatalf("run %d started twice", index)
		}
	}
}

func (m *batchModel) finishJobs() {
	m.editJobs(func(jobs map[string]batch.RunJob) {
		for name, job := range jobs {
			if job.Phase == v1alpha1.PhaseRunning {
				jobs[name] = batch.RunJob{UID: job.UID, Phase: v1alpha1.PhaseSucceeded}
			}
		}
	})
}

func (m *batchModel) removeJobs(phase v1alpha1.Phase) {
	m.disturbed = true
	m.editJobs(func(jobs map[string]batch.RunJob) {
		maps.DeleteFunc(jobs, func(_ string, job batch.RunJob) bool { return job.Phase == phase })
	})
}

// restore takes the batch as it is, and Jobs from an earlier moment of the backup, when they may still have been held.
func (m *batchModel) restore(jobLag int) {
	if m.batch().Annotations == nil {
		return
	}
	m.disturbed = true
	m.editBatch(func(b *v1alpha1.ReleaseBatch) {
		b.UID, b.CreationTimestamp, b.Status = m.uid(), metav1.NewTime(m.now), v1alpha1.ReleaseBatchStatus{}
	})
	restored := map[string]batch.RunJob{}
	for name, job := range m.jobs[max(0, len(m.jobs)-1-jobLag)] {
		if !job.Phase.Finished() {
			restored[name] = batch.RunJob{UID: types.UID(name) + m.batch().UID, Phase: job.Phase}
		}
	}
	m.jobs = append(m.jobs, restored)
}

func (m *batchModel) step() {
	lag := rapid.SampledFrom([]int{0, 0, 0, 1, 2, 3, 6})
	switch rapid.IntRange(0, 15).Draw(m.t, "step") {
	default:
		m.reconcile(lag.Draw(m.t, "batch lag"), lag.Draw(m.t, "job lag"), rapid.IntRange(1, 8).Draw(m.t, "writes"))
	case 10, 11:
		m.finishJobs()
	case 12:
		m.removeJobs(rapid.SampledFrom([]v1alpha1.Phase{v1alpha1.PhaseWaiting, v1alpha1.PhaseRunning,
			v1alpha1.PhaseSucceeded}).Draw(m.t, "phase"))
	case 13:
		m.restore(lag.Draw(m.t, "backup lag"))
	case 14:
		if m.batch().Status.StartTime != nil {
			m.disturbed = true
			m.editBatch(func(b *v1alpha1.ReleaseBatch) { b.Annotations = nil })
		}
	case 15:
		m.now = m.now.Add(time.Minute)
	}
}

func TestNoRunStartsTwiceAndEveryBatchEnds(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if option := flag.Lookup(name); option.Value.String() == option.DefValue {
			defer func() { _ = option.Value.Set(option.DefValue) }()
			if err := option.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		first := &v1alpha1.ReleaseBatch{ObjectMeta: metav1.ObjectMeta{Name: "b", UID: "first", Generation: 1}}
		for i := range rapid.IntRange(1, 4).Draw(t, "runs") {
			first.Spec.Runs = append(first.Spec.Runs, v1alpha1.Run{Name: fmt.Sprint("r", i)})
		}
		first.Spec.Parallelism = new(rapid.Int32Range(1, 3).Draw(t, "parallelism"))
		m := &batchModel{
			t: t, now: time.Unix(1e9, 0), batches: []*v1alpha1.ReleaseBatch{first},
			jobs: []map[string]batch.RunJob{{}}, starts: map[int]int{},
		}
		for range rapid.IntRange(10, 40).Draw(t, "steps") {
			m.step()
		}
		for i := 0; i < 20 && !m.batch().Status.Phase.Finished(); i++ {
			m.now = m.now.Add(time.Minute)
			m.finishJobs()
			m.reconcile(0, 0, 100)
		}
		if status := m.batch().Status; !status.Phase.Finished() ||
			!m.disturbed && (status.Phase != v1alpha1.PhaseSucceeded || len(m.starts) != len(status.Runs)) {
			t.Fatalf("got %+v after the starts %v", status, m.starts)
		}
	})
}
