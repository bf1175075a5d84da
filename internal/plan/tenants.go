package plan

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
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
}

func readTenants(object *v1alpha1.Release) tenants {
	var stored storedTenants
	if json.Unmarshal([]byte(object.Annotations[v1alpha1.AnnotationTenants]), &stored) != nil ||
		stored.Release != object.Name {
		return nil
	}
	read := tenants{}
	for rest := stored.On; len(rest) >= 4; rest = rest[4:] {
		read[tenantID(binary.BigEndian.Uint32(rest))] = time.Time{}
	}
	for rest := stored.Left; len(rest) >= 8; rest = rest[8:] {
		read[tenantID(binary.BigEndian.Uint32(rest))] = time.Unix(int64(binary.BigEndian.Uint32(rest[4:])), 0)
	}
	return read
}

func (t tenants) encode(release string) string {
	if len(t) == 0 {
		return ""
	}
	stored := storedTenants{Release: release}
	ids := slices.Sorted(maps.Keys(t))
	for _, id := range ids[:min(len(ids), maxTenants)] {
		if left := t[id]; left.IsZero() {
			stored.On = binary.BigEndian.AppendUint32(stored.On, uint32(id))
		} else {
			stored.Left = binary.BigEndian.AppendUint32(stored.Left, uint32(id))
			stored.Left = binary.BigEndian.AppendUint32(stored.Left, uint32(left.Unix())) //nolint:gosec // Lasts until 2106.
		}
	}
	encoded, _ := json.Marshal(stored) // A string and bytes always encode.
	return string(encoded)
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

// TenantsAnnotation returns the value that a release's tenants annotation should have, or "" for none.
func (v View) TenantsAnnotation(name string) string {
	r := v.releases[name]
	if r == nil {
		return ""
	}
	next := tenants{}
	for id, left := range r.knownTenants {
		switch _, holds := v.leaverHold(r, id, left); {
		case holds && left.IsZero():
			next[id] = v.Now.Add(time.Second - 1).Truncate(time.Second)
		case holds || v.inDoubt():
			next[id] = left
		}
	}
	for cluster := range v.clustersOn(r.id) {
		next[tenantOf(cluster.Ref)] = time.Time{}
	}
	return next.encode(name)
}

// leaverHold returns the hold of a cluster that has left the release, and whether it still has one.
func (v View) leaverHold(r *release, id tenantID, left time.Time) (Hold, bool) {
	var leaver *Cluster
	upgrading := false
	for cluster := range v.clustersByTenant[id] {
		if cluster.Matches(cluster.on, r.id) {
			return Hold{}, false
		}
		upgrading = upgrading || cluster.Upgrading
		if leaver == nil || compareRefs(cluster.Ref, leaver.Ref) < 0 {
			leaver = cluster
		}
	}
	until := left.Add(v.policy.UpgradeHold)
	switch {
	case leaver == nil:
		return Hold{}, false
	case left.IsZero():
		return Hold{Ref: leaver.Ref, Reason: v1alpha1.HolderUpgradeHold}, true
	case v.Now.Before(until):
		return Hold{Ref: leaver.Ref, Reason: v1alpha1.HolderUpgradeHold, Until: until}, true
	}
	return Hold{Ref: leaver.Ref, Reason: v1alpha1.HolderUpgrading}, upgrading
}
