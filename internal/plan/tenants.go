package plan

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"time"
)

// maxTenants keeps the annotation within two thirds of the 256 KiB that an object's annotations may take.
const maxTenants = 16000

// tenantID is a hash of a cluster's namespace and name, which a restore keeps.
// Should two clusters share one, a release is held a little longer, never shorter.
type tenantID uint32

func tenantOf(ref Ref) tenantID {
	sum := sha256.Sum256([]byte(ref.Namespace + "/" + ref.Name))
	return tenantID(binary.BigEndian.Uint32(sum[:]))
}

// tenants maps a release's clusters to when they left it, or to the zero time.
// Nothing on a cluster remembers its old release, so the release remembers its
// clusters. That shows a move even if the operator was down when it happened.
type tenants map[tenantID]time.Time

// storedTenants is the JSON in the tenants annotation. All numbers take four bytes, big-endian.
type storedTenants struct {
	// Release is the Release's name, so that an annotation copied to another Release is ignored.
	Release string `json:"release"`
	// On is a run of IDs.
	On []byte `json:"on,omitempty"`
	// Left is a run of pairs: an ID and a Unix time.
	Left []byte `json:"left,omitempty"`
	// Scheduled and Unscheduled are like On and Left, for clusters that have scheduled an upgrade to the release.
	Scheduled   []byte `json:"scheduled,omitempty"`
	Unscheduled []byte `json:"unscheduled,omitempty"`
}

// readTenants parses a tenants annotation into the release.
func (r *release) readTenants(annotation string) {
	var stored storedTenants
	if json.Unmarshal([]byte(annotation), &stored) != nil || stored.Release != r.Name {
		return
	}
	r.tenants, r.scheduled = decodeTenants(stored.On, stored.Left), decodeTenants(stored.Scheduled, stored.Unscheduled)
	for _, all := range []tenants{r.tenants, r.scheduled} {
		for _, left := range all {
			if !left.IsZero() {
				r.departures = append(r.departures, left)
			}
		}
	}
	slices.SortFunc(r.departures, time.Time.Compare)
	r.departures = slices.Compact(r.departures)
}

func decodeTenants(present, left []byte) tenants {
	read := make(tenants, len(present)/4+len(left)/8)
	for ; len(present) >= 4; present = present[4:] {
		read[tenantID(binary.BigEndian.Uint32(present))] = time.Time{}
	}
	for ; len(left) >= 8; left = left[8:] {
		read[tenantID(binary.BigEndian.Uint32(left))] = time.Unix(int64(binary.BigEndian.Uint32(left[4:])), 0)
	}
	return read
}

func (t tenants) encode(limit int) (present, left []byte) {
	ids := slices.Sorted(maps.Keys(t))
	for _, id := range ids[:min(len(ids), limit)] {
		if t[id].IsZero() {
			present = binary.BigEndian.AppendUint32(present, uint32(id))
		} else {
			left = binary.BigEndian.AppendUint32(left, uint32(id))
			left = binary.BigEndian.AppendUint32(left, uint32(t[id].Unix())) //nolint:gosec // Lasts until 2106.
		}
	}
	return present, left
}

// knownTenants yields the clusters in the tenants annotation, and those that left before it listed them.
func (r *release) knownTenants(yield func(tenantID, time.Time) bool) {
	for id, left := range r.tenants {
		if !yield(id, left) {
			return
		}
	}
	for id := range r.unrecorded {
		if !yield(id, time.Time{}) {
			return
		}
	}
}

// CountTenants estimates, without visiting them, how many clusters are on a release or have lately left it.
func (f *facts) CountTenants(name string) int {
	r := f.releases[name]
	if r == nil {
		return 0
	}
	return max(len(r.tenants), len(f.clustersByVersion[r.id.Version]))
}

// TenantsAnnotation returns the value that a release's tenants annotation should have, or "" for none.
func (v View) TenantsAnnotation(name string) string {
	r := v.releases[name]
	if r == nil {
		return ""
	}
	on := v.nextTenants(r, r.knownTenants, v.clustersOn(r.id), v.leaverHold)
	scheduled := v.nextTenants(r, maps.All(r.scheduled), v.clustersScheduledFor(r.id), v.unscheduledHold)
	if len(on)+len(scheduled) == 0 {
		return ""
	}
	stored := storedTenants{Release: name}
	stored.On, stored.Left = on.encode(maxTenants)
	stored.Scheduled, stored.Unscheduled = scheduled.encode(max(0, maxTenants-len(on)))
	encoded, _ := json.Marshal(stored) // A string and bytes always encode.
	return string(encoded)
}

// nextTenants returns the clusters that are present, and those known ones that have left and still hold the release.
func (v View) nextTenants(
	r *release, known iter.Seq2[tenantID, time.Time], present iter.Seq[*Cluster],
	holdOf func(*release, tenantID, time.Time) (Hold, bool),
) tenants {
	next := make(tenants, len(r.tenants))
	for id, left := range known {
		switch _, holds := holdOf(r, id, left); {
		case holds && left.IsZero():
			next[id] = v.Now.Add(time.Second - 1).Truncate(time.Second)
		case holds || v.inDoubt():
			next[id] = left
		}
	}
	for cluster := range present {
		next[cluster.tenant] = time.Time{}
	}
	return next
}
