// Package record is what a ReleaseRollout stores about its own progress. It holds only what cannot be worked out from
// the clusters and their bindings, and lives in an annotation because a restore drops status.
package record

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"reflect"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// Record is a rollout's progress. One that was read from a Fleet is shared: change a Clone.
type Record struct {
	// Name is the rollout's, so that an annotation that was copied to another rollout is ignored.
	Name string `json:"name"`
	// ID tells the rollout from an earlier one of the same name. Unlike its UID, it survives a restore.
	ID  string `json:"id"`
	UID string `json:"uid"`

	// Created is the creation time that the rollout first had, which a restore changes. Began is when it was first seen.
	Created Time `json:"created,omitempty"`
	Began   Time `json:"began"`
	// Restored is when the rollout was found to have a new UID. It is cleared when the wait for its clusters ends.
	Restored Time `json:"restored,omitempty"`
	// IdleSince is since when only blocked clusters have been left.
	IdleSince Time `json:"idleSince,omitempty"`
	Ended     Time `json:"ended,omitempty"`
	// Complete is true if the rollout ended without failed or unreached clusters.
	Complete bool `json:"complete,omitempty"`

	// Retry is the value of the retry annotation that was last acted on, and Retries counts those.
	Retry   string `json:"retry,omitempty"`
	Retries int    `json:"retries,omitempty"`

	// Holds are the sorted names of the releases that the rollout keeps in use.
	Holds []string `json:"holds,omitempty"`
	// Revisions are the pinned ones, by release.
	Revisions map[string]string `json:"revisions,omitempty"`
	// Waves are by name.
	Waves map[string]Wave `json:"waves,omitempty"`
	// Clusters are those that are under way, and those whose progress is not in their stored binding yet.
	Clusters map[ID]Cluster `json:"clusters,omitempty"`
}

// Wave is the progress of one wave.
type Wave struct {
	// Begun is true once it has started a cluster.
	Begun bool `json:"begun,omitempty"`
	// SoakSince is since when it has had nothing left to move, and its clusters have been healthy.
	SoakSince Time `json:"soakSince,omitempty"`
	// Ended is true while its soak counts as passed. Reopened is true if it had to go on after that.
	Ended    bool `json:"ended,omitempty"`
	Reopened bool `json:"reopened,omitempty"`
}

// Stage is how far a cluster has come.
type Stage string

// The stages, in the order of one hop.
const (
	// Joined means that the cluster belongs to its wave and waits for its next hop.
	Joined         Stage = "joined"
	CheckingBefore Stage = "before"
	// UpgradingApps means that the cluster has the hop's revision, and waits for the apps that come before Kubernetes.
	UpgradingApps Stage = "apps"
	// Starting means that the change may be written, and may have been.
	Starting       Stage = "starting"
	AwaitingChange Stage = "awaiting"
	Upgrading      Stage = "upgrading"
	CheckingAfter  Stage = "after"
	Done           Stage = "done"
	Failed         Stage = "failed"
)

// UnderWay reports whether a cluster in this stage takes a slot.
func (s Stage) UnderWay() bool { return s != "" && s != Joined && s != Done && s != Failed }

// ID is a hash of a cluster's namespace and name, which a restore keeps. Among 10,000 clusters, two share one in
// about one fleet of five million.
type ID string

// IDOf returns a cluster's ID.
func IDOf(namespace, name string) ID {
	sum := sha256.Sum256([]byte(namespace + "/" + name))
	return ID(base64.RawURLEncoding.EncodeToString(sum[:6]))
}

// Time is Unix time in milliseconds. Zero means never.
type Time int64

// At converts a time.
func At(t time.Time) Time {
	if t.IsZero() {
		return 0
	}
	return Time(t.UnixMilli())
}

// Time converts it back.
func (t Time) Time() time.Time {
	if t == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(t)).UTC()
}

// Clone returns a copy that may be changed. Its maps are never nil.
func (r Record) Clone() Record {
	revisions, waves, clusters := map[string]string{}, map[string]Wave{}, make(map[ID]Cluster, len(r.Clusters))
	maps.Copy(revisions, r.Revisions)
	maps.Copy(waves, r.Waves)
	maps.Copy(clusters, r.Clusters)
	r.Holds, r.Revisions, r.Waves, r.Clusters = append([]string(nil), r.Holds...), revisions, waves, clusters
	return r
}

// EndsMore reports whether a wave or the rollout has ended in this record, and not, or not as well, in the other.
func (r Record) EndsMore(other Record) bool {
	for name, wave := range r.Waves {
		if wave.Ended && !other.Waves[name].Ended {
			return true
		}
	}
	return r.Ended != 0 && (other.Ended == 0 || other.Retries != r.Retries) || r.Complete && !other.Complete
}

// Equal reports whether both would be stored alike.
func (r Record) Equal(other Record) bool {
	sameClusters := maps.Equal(r.Clusters, other.Clusters)
	r.Clusters, other.Clusters = nil, nil // There may be thousands, and reflection is slow.
	return sameClusters && reflect.DeepEqual(r.Clone(), other.Clone())
}

// Cluster is the progress of one cluster. v1alpha1.RolloutProgress describes its fields.
type Cluster struct {
	Wave  string `json:"wave"`
	Stage Stage  `json:"stage"`
	// Between two hops, From is the release that the cluster has reached.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Revision is "" if the hop began before there were revisions.
	Revision string `json:"revision,omitempty"`
	// Since grows with each change of the stage.
	Since Time `json:"since,omitempty"`
	// LooksDoneSince is since when the hop has looked done. It is not worth a write to the binding.
	LooksDoneSince Time `json:"looksDoneSince,omitempty"`
	// StatusBefore is on the cluster's own clock.
	StatusBefore Time   `json:"statusBefore,omitempty"`
	AlreadyThere bool   `json:"alreadyThere,omitempty"`
	Hopped       bool   `json:"hopped,omitempty"`
	Retried      bool   `json:"retried,omitempty"`
	Retries      int    `json:"retries,omitempty"`
	Reason       string `json:"reason,omitempty"`
	Message      string `json:"message,omitempty"`
}

// ForBinding returns a cluster's progress as its binding stores it. release is the rollout's.
func (r Record) ForBinding(c Cluster, release string) v1alpha1.RolloutProgress {
	return v1alpha1.RolloutProgress{
		Name: r.Name, ID: r.ID, Release: release,
		Wave: c.Wave, Stage: string(c.Stage), From: c.From, To: c.To, Revision: c.Revision,
		Since: metav1.NewMicroTime(c.Since.Time()), StatusBefore: metav1.NewMicroTime(c.StatusBefore.Time()),
		AlreadyThere: c.AlreadyThere, Hopped: c.Hopped, Retried: c.Retried, Retries: int32(c.Retries),
		Reason: c.Reason, Message: c.Message,
	}
}

// FromBinding is the reverse of ForBinding.
func FromBinding(p v1alpha1.RolloutProgress) Cluster {
	return Cluster{
		Wave: p.Wave, Stage: Stage(p.Stage), From: p.From, To: p.To, Revision: p.Revision,
		Since: At(p.Since.Time), StatusBefore: At(p.StatusBefore.Time),
		AlreadyThere: p.AlreadyThere, Hopped: p.Hopped, Retried: p.Retried, Retries: int(p.Retries),
		Reason: p.Reason, Message: p.Message,
	}
}

// In returns what a binding says of the cluster's progress in this rollout. It is zero if it has not had its turn.
func (r Record) In(binding v1alpha1.ReleaseBindingSpec) Cluster {
	for _, progress := range binding.Rollouts {
		if progress.ID == r.ID {
			return FromBinding(progress)
		}
	}
	return Cluster{}
}
