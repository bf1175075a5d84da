package plan

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/batch"
	"github.com/release-operator/release-operator/internal/plan/hash"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// maxGateHistory is how many earlier definitions a release remembers, so that going back to one does not run it again.
const maxGateHistory = 64

// gateEntry is what a Release remembers of one definition of a job. It outlives the gate's batch.
type gateEntry struct {
	gateAttempt
	// Job and Gate are set while the release has this definition. An old CRD hides the spec, but not these.
	Job  string        `json:"job,omitempty"`
	Gate v1alpha1.Gate `json:"gate,omitempty"`
	// Batch is the ID of the one batch that may run this attempt.
	Batch string `json:"batch,omitempty"`
	// Outcome is Succeeded, Failed or "".
	Outcome v1alpha1.Phase `json:"outcome,omitempty"`
	Message string         `json:"message,omitempty"`
	// Retry is a digest of the last value of the retry annotation that was acted on.
	Retry string `json:"retry,omitempty"`
}

func (e gateEntry) current() bool { return e.Gate != "" }

type storedGates struct {
	// Release is the Release's name, so that an annotation copied to another Release is ignored.
	Release string `json:"release"`
	// Generation tells jobs that an old CRD has pruned from jobs that a user has removed.
	Generation int64       `json:"generation"`
	Gates      []gateEntry `json:"gates"`
}

// gates is what a Release's spec and annotations say about its gates.
type gates struct {
	// defined are the gates of the spec. Only Definition, Job and Gate are set.
	defined []gateEntry
	entries []gateEntry
	// generation is the release's generation when the annotation was written.
	generation int64
	retry      string
}

func readGates(object *v1alpha1.Release) gates {
	var read gates
	for _, job := range object.Spec.Jobs {
		if job.Gate != "" {
			encoded, _ := json.Marshal(job) // Strings and numbers always encode.
			read.defined = append(read.defined, gateEntry{
				gateAttempt: gateAttempt{Definition: hash.Digest(object.Name, string(encoded))},
				Job:         job.Name, Gate: job.Gate,
			})
		}
	}
	var stored storedGates
	if text := object.Annotations[v1alpha1.AnnotationGates]; text != "" &&
		json.Unmarshal([]byte(text), &stored) == nil && stored.Release == object.Name {
		read.entries, read.generation = stored.Gates, stored.Generation
	}
	if retry := object.Annotations[v1alpha1.AnnotationRetryGates]; retry != "" {
		read.retry = hash.Digest(retry)
	}
	return read
}

func findGate(entries []gateEntry, definition string) int {
	return slices.IndexFunc(entries, func(entry gateEntry) bool { return entry.Definition == definition })
}

func (g gates) defines(definition string) bool { return findGate(g.defined, definition) >= 0 }

// stored returns the annotation's entry for a definition, or a first attempt if it has none.
func (g gates) stored(definition string) gateEntry {
	if i := findGate(g.entries, definition); i >= 0 {
		return g.entries[i]
	}
	return gateEntry{gateAttempt: gateAttempt{definition, 1}}
}

// GatesAnnotation returns the value that a release's gates annotation should have, or "" for none.
func (v View) GatesAnnotation(name string) string {
	r := v.releases[name]
	if r == nil {
		return ""
	}
	if v.jobsHidden(r) != "" || v.doubts[SourceBatches] != "" {
		return r.Annotations[v1alpha1.AnnotationGates]
	}
	var entries []gateEntry
	for _, defined := range r.gates.defined {
		entry, b := v.follow(r, defined)
		if entry.Batch == "" && b != nil && v.gateDue(r, entry.Gate) {
			entry.Number, entry.Batch = b.attempt.Number, b.ID
		}
		entries = append(entries, entry)
	}
	entries = append(entries, v.gateHistory(r)...)
	if len(entries) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(storedGates{name, r.Generation, entries}) // Strings and numbers always encode.
	return string(encoded)
}

// gateHistory returns the earlier definitions that may have run, the latest first.
func (v View) gateHistory(r *release) []gateEntry {
	unrecorded := set[string]{}
	for b := range v.batchesByRelease[r.Name] {
		if b.isGate() && findGate(r.gates.entries, b.attempt.Definition) < 0 {
			unrecorded[b.attempt.Definition] = struct{}{}
		}
	}
	definitions := slices.Sorted(maps.Keys(unrecorded))
	for _, entry := range r.gates.entries {
		definitions = append(definitions, entry.Definition)
	}

	var history []gateEntry
	for _, definition := range slices.DeleteFunc(definitions, r.gates.defines) {
		entry, b := v.follow(r, gateEntry{gateAttempt: gateAttempt{Definition: definition}})
		if entry.Outcome == "" && b != nil && b.NotStarted() {
			entry.Batch = "" // It can never start now, so it may if the definition comes back.
		}
		if (entry.Batch != "" || entry.Number > 1) && (len(history) < maxGateHistory || b != nil) {
			history = append(history, entry)
		}
	}
	return history
}

// follow brings the stored entry of a definition up to date, and returns its batch if that exists.
func (v View) follow(r *release, defined gateEntry) (gateEntry, *storedBatch) {
	entry := r.gates.stored(defined.Definition)
	entry.Job, entry.Gate = defined.Job, defined.Gate
	b := v.batchOf(entry)
	lost := entry.Batch != "" && entry.Outcome == "" && b == nil && v.gatesUnavailable(r) == ""
	if asked := r.gates.retry != "" && r.gates.retry != entry.Retry; asked && entry.current() &&
		(lost || entry.Outcome == v1alpha1.PhaseFailed) {
		entry = gateEntry{gateAttempt: gateAttempt{entry.Definition, entry.Number + 1}, Job: entry.Job, Gate: entry.Gate}
		b = v.batchOf(entry)
	}
	if entry.Outcome != "" || entry.Batch != "" && b == nil {
		return entry, b
	}
	entry.Retry = r.gates.retry // The retry annotation only applies to a gate that has already failed.
	if b != nil && !b.NotStarted() {
		entry.Number, entry.Batch = b.attempt.Number, b.ID // The Release may have been recreated without its annotation.
	}
	if b != nil && b.Finished() {
		entry.Outcome, entry.Message = b.Phase(), message.Truncate(b.Progress(), batch.MaxRunMessage)
	}
	return entry, b
}

// batchOf returns the batch that the entry names. If it names none, it returns the latest batch that could run it.
func (f *facts) batchOf(entry gateEntry) *storedBatch {
	var latest *storedBatch
	for b := range f.batchesByGate[entry.Definition] {
		switch {
		case entry.Batch == b.ID:
			return b
		case entry.Batch == "" && b.attempt.Number >= entry.Number &&
			(latest == nil || b.attempt.Number > latest.attempt.Number):
			latest = b
		}
	}
	return latest
}
