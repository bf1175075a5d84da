package batch

import (
	"encoding/json"
	"fmt"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/message"
)

// maxSpecBytes leaves room for the record, status and managed fields in the 1.5 MiB that etcd takes.
const maxSpecBytes = 384 << 10

// NeedsClusters reports whether the batch would begin if SetClusters were called.
func (s *Schedule) NeedsClusters() bool {
	b := s.batch
	return b.NeedsClusters() && !b.Spec.Stop && !s.blocker.Exists() && s.clusters == nil
}

// SetClusters sets the clusters of a forEachCluster batch, or the problem that keeps them from being known.
func (s *Schedule) SetClusters(clusters []string, problem message.Problem) {
	s.clusters, s.blocker = clusters, problem
}

// begin returns the batch's first record, or nil if it must wait.
func (s *Schedule) begin() *batchRecord {
	spec := s.batch.Spec
	record := newRecord(s.batch.ReleaseBatch, unixOf(s.Now))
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

// excess returns why the batch would outgrow its object before it ends, or "". Refusing it at the start is better than
// leaving it stuck halfway.
func (s *Schedule) excess(record *batchRecord) string {
	if len(record.Runs) > v1alpha1.MaxRuns {
		return fmt.Sprintf("%d clusters match, and a batch has at most %d runs; split it by labels",
			len(record.Runs), v1alpha1.MaxRuns)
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
			"split the batch, or use kubectl create, since kubectl apply keeps a copy of it there",
			size>>10, apivalidation.TotalAnnotationSizeLimitB>>10)
	}
	return ""
}
