package batch

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/hash"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// Limits that keep a record within the size limit for annotations.
const (
	// MaxRunMessage is the longest message that is stored for one run.
	MaxRunMessage = 256
	// maxCauseBytes is for the distinct messages of all runs. Past it, a run keeps only its reason.
	maxCauseBytes = 16 << 10
	// maxRunBytes is the longest that one run is when stored.
	maxRunBytes = 72
)

// runState is how far a run has come. It never goes back.
type runState string

const (
	runWaiting runState = ""
	// runIssued means that one Job may start, or has. The run never gets another.
	runIssued    runState = "i"
	runSucceeded runState = "s"
	runFailed    runState = "f"
)

func (s runState) finished() bool { return s == runSucceeded || s == runFailed }

func (s runState) phase() v1alpha1.Phase {
	switch s {
	case runWaiting:
		return v1alpha1.PhaseWaiting
	case runSucceeded:
		return v1alpha1.PhaseSucceeded
	case runFailed:
		return v1alpha1.PhaseFailed
	default:
		return v1alpha1.PhaseRunning
	}
}

// unixTime is 0 for no time.
type unixTime int64

func unixOf(t time.Time) unixTime {
	if t.IsZero() {
		return 0
	}
	return unixTime(t.Unix())
}

func unixOfAPI(t *metav1.Time) unixTime {
	if t == nil {
		return 0
	}
	return unixOf(t.Time)
}

func (t unixTime) api() *metav1.Time {
	if t == 0 {
		return nil
	}
	return new(metav1.Unix(int64(t), 0))
}

// batchRecord says which runs have started and how they ended. It is stored in an annotation, because backups keep
// annotations and drop status.
type batchRecord struct {
	// Of identifies the batch, so that a record copied to another batch is ignored.
	Of    string   `json:"of"`
	ID    string   `json:"id"`
	Began unixTime `json:"began"`
	Ended unixTime `json:"ended,omitempty"`
	// Fault is why the batch failed without any run.
	Fault message.Problem `json:"fault,omitzero"`
	// Clusters are the names of the runs under forEachCluster.
	Clusters []string    `json:"clusters,omitempty"`
	Runs     []runRecord `json:"runs,omitempty"`
	// Causes are stored once, however many runs share them.
	Causes []message.Problem `json:"causes,omitempty"`
}

type runRecord struct {
	State runState `json:"s,omitempty"`
	// Job is the jobToken of the one Job that may start.
	Job      string   `json:"j,omitempty"`
	Began    unixTime `json:"b,omitempty"`
	Ended    unixTime `json:"e,omitempty"`
	ExitCode int32    `json:"x,omitempty"`
	// CauseNumber is cause as it is stored: its place in Causes, from 1.
	CauseNumber int `json:"c,omitempty"`
	// cause is why the run failed, or what holds it up.
	cause message.Problem
}

// identityOf returns a digest of the batch's immutable fields.
func identityOf(object *v1alpha1.ReleaseBatch) string {
	parts := []string{object.Name, object.Spec.Release, object.Spec.Job}
	if selector := object.Spec.ForEachCluster; selector != nil {
		encoded, _ := json.Marshal(selector) // Strings always encode.
		parts = append(parts, string(encoded))
	}
	for _, run := range object.Spec.Runs {
		parts = append(append(parts, run.Name), run.Args...)
		for _, variable := range run.Env {
			parts = append(parts, variable.Name, variable.Value)
		}
	}
	return hash.Digest(parts...)
}

func newRecord(object *v1alpha1.ReleaseBatch, began unixTime) *batchRecord {
	return &batchRecord{Of: identityOf(object), ID: hash.Digest(string(object.UID)), Began: began}
}

// withFault marks the batch as failed before any run.
func (r *batchRecord) withFault(reason, text string) *batchRecord {
	r.Fault, r.Ended, r.Clusters, r.Runs = message.New(reason, message.Truncate(text, message.MaxLength)), r.Began, nil, nil
	return r
}

// failure is the index of the first failed run, or -1.
func (r *batchRecord) failure() int {
	return slices.IndexFunc(r.Runs, func(run runRecord) bool { return run.State == runFailed })
}

func (r *batchRecord) encode() string {
	stored := *r
	stored.Runs, stored.Causes = slices.Clone(r.Runs), nil
	numbers, room := map[message.Problem]int{{}: 0}, maxCauseBytes
	for i, run := range stored.Runs {
		if _, known := numbers[run.cause]; !known {
			text, _ := json.Marshal(run.cause) // Strings always encode.
			room -= len(text)
			if room < 0 {
				run.cause.Message = ""
			}
		}
		if _, known := numbers[run.cause]; !known {
			stored.Causes = append(stored.Causes, run.cause)
			numbers[run.cause] = len(stored.Causes)
		}
		stored.Runs[i].CauseNumber = numbers[run.cause]
	}
	encoded, _ := json.Marshal(stored) // Strings and numbers always encode.
	return string(encoded)
}

// readRecord returns the batch's record, or nil if the batch has not begun. If the annotation was removed, damaged or
// set back, as kubectl replace does, it repairs the record from status.
func readRecord(object *v1alpha1.ReleaseBatch) (_ *batchRecord, repaired bool) {
	record, damaged := decodeRecord(object)
	switch {
	case record != nil:
		return record, record.catchUp(object.Status.Runs)
	case object.Status.StartTime != nil &&
		(object.Spec.ForEachCluster != nil || len(object.Status.Runs) == len(object.Spec.Runs)):
		return recordFromStatus(object), true
	case damaged || object.Status.StartTime != nil:
		const text = "the record of the batch cannot be read, so it is not known what has run"
		return newRecord(object, max(1, unixOf(object.CreationTimestamp.Time))).withFault(v1alpha1.ReasonOutcomeLost,
			text), true
	}
	return nil, false
}

func decodeRecord(object *v1alpha1.ReleaseBatch) (_ *batchRecord, damaged bool) {
	text, found := object.Annotations[v1alpha1.AnnotationRecord]
	if !found {
		return nil, false
	}
	var record batchRecord
	if json.Unmarshal([]byte(text), &record) != nil || record.Of == "" {
		return nil, true
	}
	if record.Of != identityOf(object) {
		return nil, false
	}
	if !record.fits(object) {
		return nil, true
	}
	for i, run := range record.Runs {
		if run.CauseNumber > 0 && run.CauseNumber <= len(record.Causes) {
			record.Runs[i].cause = record.Causes[run.CauseNumber-1]
		}
	}
	return &record, false
}

// fits reports whether the record matches the batch's runs. Anyone who may edit the batch could have changed it.
func (r *batchRecord) fits(object *v1alpha1.ReleaseBatch) bool {
	runs := len(object.Spec.Runs)
	switch {
	case r.Fault.Exists():
		runs = 0
	case object.Spec.ForEachCluster != nil:
		runs = len(r.Clusters)
	}
	isDigest := len(r.ID) == len(r.Of) && strings.Trim(r.ID, "0123456789abcdef") == ""
	return isDigest && r.Began > 0 && len(r.Runs) == runs && runs <= v1alpha1.MaxRuns
}

// recordFromStatus rebuilds a record. It counts every unfinished run as issued, because status may be behind.
func recordFromStatus(object *v1alpha1.ReleaseBatch) *batchRecord {
	status := object.Status
	record := newRecord(object, max(1, unixOfAPI(status.StartTime)))
	if status.Phase == v1alpha1.PhaseFailed && len(status.Runs) == 0 {
		return record.withFault(status.Reason, status.Message)
	}
	for _, run := range status.Runs {
		record.Runs = append(record.Runs, runRecord{State: runIssued})
		if object.Spec.ForEachCluster != nil {
			record.Clusters = append(record.Clusters, run.Name)
		}
	}
	record.Ended = unixOfAPI(status.CompletionTime)
	record.catchUp(status.Runs)
	return record
}

// catchUp adds to the record what only status knows, and reports whether that changed anything.
func (r *batchRecord) catchUp(statuses []v1alpha1.RunStatus) (changed bool) {
	if len(statuses) != len(r.Runs) {
		return false
	}
	for i, status := range statuses {
		switch run := &r.Runs[i]; {
		case status.Phase.Finished() && !run.State.finished():
			*run = runRecord{
				State: runSucceeded, Began: unixOfAPI(status.StartTime),
				Ended:    cmp.Or(unixOfAPI(status.CompletionTime), r.Began),
				ExitCode: status.ExitCode, cause: message.New(status.Reason, status.Message),
			}
			changed = true
			if status.Phase == v1alpha1.PhaseFailed {
				run.State = runFailed
			}
		case status.Phase == v1alpha1.PhaseRunning && run.State == runWaiting:
			run.State, changed = runIssued, true
		}
	}
	return changed
}
