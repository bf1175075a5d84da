package fuzz_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
	"github.com/release-operator/release-operator/internal/plan/fleet"
	"github.com/release-operator/release-operator/internal/plan/move"
	"github.com/release-operator/release-operator/internal/plan/rollout"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// stored returns the objects of one kind that an earlier version has stored.
func stored[T any](f *testing.F, kind string) (objects []*T) {
	text, err := os.ReadFile("../compatibility/testdata/format-1/stored/app.yaml")
	must(f, err)
	for document := range strings.SplitSeq(string(text), "\n---\n") {
		if strings.Contains(document, "\nkind: "+kind+"\n") {
			objects = append(objects, new(T))
			must(f, yaml.Unmarshal([]byte(document), objects[len(objects)-1]))
		}
	}
	if len(objects) == 0 {
		f.Fatalf("no %s is stored", kind)
	}
	return objects
}

// fleetOf returns a fleet with the releases, and one cluster on the first.
func fleetOf(releases ...*v1alpha1.Release) *plan.Fleet {
	facts := plan.NewFleet(fleet.DefaultPolicy())
	for _, release := range releases {
		facts.PutRelease(release)
	}
	facts.PutCluster(fleet.NewCluster(fleet.ClusterObject{
		Ref:          fleet.Ref{Kind: "Cluster", Namespace: "platform", Name: "moved"},
		ReleaseLabel: fleet.LabelRelease, Labels: map[string]string{fleet.LabelRelease: releases[0].Name},
	}))
	return facts
}

func FuzzReleaseAnnotations(f *testing.F) {
	releases := stored[v1alpha1.Release](f, "Release")
	for i, release := range releases {
		f.Add(uint(i), release.Annotations[v1alpha1.AnnotationTenants], release.Annotations[v1alpha1.AnnotationGates])
	}
	f.Fuzz(func(t *testing.T, i uint, tenants, gates string) {
		release := releases[i%uint(len(releases))].DeepCopy()
		release.Annotations = map[string]string{v1alpha1.AnnotationTenants: tenants, v1alpha1.AnnotationGates: gates}
		view := fleetOf(release).At(noon)
		view.GatesAnnotation(release.Name)
		view.GateBatches(release.Name)
		if status, _ := view.Status(release.Name); !status.InUse {
			t.Error("an annotation has hidden the release's cluster")
		}
	})
}

func FuzzBatchRecords(f *testing.F) {
	releases, batches := stored[v1alpha1.Release](f, "Release"), stored[v1alpha1.ReleaseBatch](f, "ReleaseBatch")
	for i, batch := range batches {
		f.Add(uint(i), batch.Annotations[v1alpha1.AnnotationRecord])
	}
	f.Fuzz(func(t *testing.T, i uint, record string) {
		batch, facts := batches[i%uint(len(batches))].DeepCopy(), fleetOf(releases...)
		metav1.SetMetaDataAnnotation(&batch.ObjectMeta, v1alpha1.AnnotationRecord, record)
		facts.PutBatch(batch)
		schedule := facts.At(noon).Schedule(batch.Name)
		schedule.ToPrepare()
		schedule.NextRecord(true)
		if status := schedule.Status(""); status.Reason == "" || int(status.Total) != len(status.Runs) {
			t.Errorf("got the status %+v", status)
		}
	})
}

func FuzzRolloutRecords(f *testing.F) {
	releases := []*v1alpha1.Release{{}, {}}
	releases[0].Name, releases[1].Name = "v1.0.0", "v2.0.0"
	decide := func(annotation string) *rollout.Step {
		object, facts := &v1alpha1.ReleaseRollout{}, fleetOf(releases...)
		object.Name, object.Spec.Release = "up", releases[1].Name
		object.Annotations = map[string]string{v1alpha1.AnnotationRecord: annotation}
		facts.PutRollout(object)
		return rollout.Decide(facts.At(noon), "up", rollout.Inputs{Drivers: move.Drivers(), AssumeReady: true})
	}
	begun := decide("")
	seed, err := json.Marshal(begun.Record)
	if err != nil || len(begun.Tasks()) != 1 {
		f.Fatalf("the rollout has not begun: %s %v", seed, err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text []byte) {
		var packed bytes.Buffer // The fuzzer would never get past gzip's checksum.
		packer, err := gzip.NewWriterLevel(&packed, gzip.NoCompression)
		must(t, err)
		_, err = packer.Write(text)
		must(t, errors.Join(err, packer.Close()))
		step := decide(base64.StdEncoding.EncodeToString(packed.Bytes()))
		step.Tasks()
		step.Awaited()
		step.Clusters()
		if status := step.Status(); status.Phase == "" || step.Record.Encode() == "" {
			t.Errorf("got the status %+v", status)
		}
	})
}
