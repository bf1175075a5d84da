package plan

import (
	"encoding/json"
	"fmt"
	"slices"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

// maxSpecBytes leaves room for the record, status and managed fields in the 1.5 MiB that etcd takes.
const maxSpecBytes = 384 << 10

// NeedsClusters reports whether the batch would begin if FixClusters were called.
func (s *Schedule) NeedsClusters() bool {
	b := s.batch
	return b.record == nil && b.Spec.ForEachCluster != nil && !b.Spec.Stop && !s.blocker.Exists() && s.clusters == nil
}

// FixClusters takes the batch's clusters from a view, unless that is in doubt.
func (s *Schedule) FixClusters(v View) {
	if v.inDoubt() {
		s.blocker = Problem{v1alpha1.ReasonSourceUnreadable, v.Doubt()}
		return
	}
	s.clusters = []string{}
	selector, err := metav1.LabelSelectorAsSelector(s.batch.Spec.ForEachCluster)
	if err != nil {
		return
	}
	for cluster := range v.clustersOn(Identify(s.batch.Spec.Release)) {
		if selector.Matches(labels.Set(cluster.Labels)) {
			s.clusters = append(s.clusters, cluster.Namespace+"/"+cluster.Name)
		}
	}
	// A Cluster and its AWSCluster are one cluster.
	slices.Sort(s.clusters)
	s.clusters = slices.Compact(s.clusters)
}

// begin gives the batch's first record, or nil if it must wait.
func (s *Schedule) begin() *batchRecord {
	spec := s.batch.Spec
	record := newBatchRecord(s.batch.ReleaseBatch, unixOf(s.Now))
	_, badSelector := metav1.LabelSelectorAsSelector(spec.ForEachCluster)
	switch {
	case badSelector != nil:
		return record.withFault(v1alpha1.ReasonInvalidSelector, "forEachCluster: "+badSelector.Error())
	case spec.Stop && spec.ForEachCluster != nil:
		return record.withFault(v1alpha1.ReasonStopped, "the batch was stopped before it began")
	case s.blocker.Exists() && !spec.Stop, s.NeedsClusters():
		return nil
	}
	record.Clusters, record.Runs = s.clusters, make([]runRecord, len(spec.Runs)+len(s.clusters))
	if excess := s.excess(record); excess != "" {
		return record.withFault(v1alpha1.ReasonTooLarge, excess)
	}
	return record
}

// excess says why the batch could not be stored to its end. It is better refused than stuck halfway.
func (s *Schedule) excess(record *batchRecord) string {
	if len(record.Runs) > v1alpha1.MaxRuns {
		return fmt.Sprintf("%d clusters match, and a batch has at most %d runs; split it by labels", len(record.Runs), v1alpha1.MaxRuns)
	}
	spec, _ := json.Marshal(s.batch.Spec) // Strings and numbers always encode.
	size := len(spec)
	for _, run := range s.batch.Spec.Runs {
		size += 2 * len(run.Name) // Status and managed fields repeat it.
	}
	if size > maxSpecBytes {
		return fmt.Sprintf("the runs take %d KiB, and a batch has room for %d; split it", size>>10, maxSpecBytes>>10)
	}

	size = len(record.encode()) + len(record.Runs)*maxRunBytes + 2*maxCauseBytes
	for key, value := range s.batch.Annotations {
		size += len(key) + len(value)
	}
	if size > apivalidation.TotalAnnotationSizeLimitB {
		return fmt.Sprintf("the batch's record and its other annotations need %d KiB, and Kubernetes allows %d; "+
			"split the batch, or use kubectl create, since kubectl apply keeps a copy of it there", size>>10, apivalidation.TotalAnnotationSizeLimitB>>10)
	}
	return ""
}
