package plan_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan"
)

func TestWhichReleasesALabelMeans(t *testing.T) {
	var releases []*v1alpha1.Release
	for _, name := range []string{"aws-1.0.0", "cloud-director-1.0.0", "aws-1.0.0-beta.1",
		"v2.0.0", "platform-3.0.0", "metal-3.0.0", "stable"} {
		releases = append(releases, activeRelease(name))
	}
	fleet := fleetOf(releases...)
	for _, c := range []struct {
		why, label, partOf, infrastructure string
		want                               []string
	}{
		{"the provider is in a label", "1.0.0", "cluster-cloud-director", "", []string{"cloud-director-1.0.0"}},
		{"or follows from the infrastructure, and a v changes nothing", "v1.0.0", "", "AWSCluster", []string{"aws-1.0.0"}},
		{"an untold provider holds all", "1.0.0", "", "", []string{"aws-1.0.0", "cloud-director-1.0.0"}},
		{"cluster-api names no provider", "1.0.0", "cluster-api", "", []string{"aws-1.0.0", "cloud-director-1.0.0"}},
		{"a contradiction holds both", "1.0.0", "cluster-aws", "VCDCluster", []string{"aws-1.0.0", "cloud-director-1.0.0"}},
		{"another provider's release is not held", "1.0.0", "cluster-vsphere", "", nil},
		{"a pre-release is a version of its own", "1.0.0-beta.1", "cluster-aws", "", []string{"aws-1.0.0-beta.1"}},
		{"the label may be the whole name", "aws-1.0.0", "", "", []string{"aws-1.0.0"}},
		{"v4's names fit every provider", "2.0.0", "cluster-aws", "", []string{"v2.0.0"}},
		{"a team's own prefix may be no provider", "3.0.0", "cluster-aws", "", []string{"metal-3.0.0", "platform-3.0.0"}},
		{"nor does cluster-api rule it out", "3.0.0", "cluster-api", "", []string{"metal-3.0.0", "platform-3.0.0"}},
		{"a name needs no version", "stable", "", "", []string{"stable"}},
		{"no label holds nothing", "", "", "", nil},
	} {
		cluster := plan.NewCluster(plan.ClusterObject{
			ReleaseLabel: plan.LabelRelease, InfrastructureKind: c.infrastructure,
			Labels: map[string]string{plan.LabelRelease: c.label, "app.kubernetes.io/part-of": c.partOf},
		})
		if got := fleet.ReleasesOf(cluster); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.why, got, c.want)
		}
	}
}

func TestOnlyAReadableHolderProvesUse(t *testing.T) {
	fleet := fleetOf(activeRelease("v1.0.0"))
	fleet.PutCluster(clusterOn("prod", "1.0.0"))
	fleet.SetDoubt("pods", "forbidden")
	if use := fleet.At(noon).Use("v1.0.0"); use != plan.Used {
		t.Errorf("with another source in doubt: %s", use)
	}
	fleet.SetDoubt("clusters", "forbidden")
	if use := fleet.At(noon).Use("v1.0.0"); use != plan.Unknown {
		t.Errorf("with its own source in doubt: %s", use)
	}
}

func TestAStoredTenantRecordStillOpens(t *testing.T) {
	// "stays" is on the release, and "left" left it at noon.
	const stored = `{"release":"v1.0.0","on":"LeXXSw==","left":"5dYoq3DcgUA="}`
	release := activeRelease("v1.0.0")
	release.Annotations[v1alpha1.AnnotationTenants] = stored
	copied := activeRelease("v3.0.0")
	copied.Annotations = release.Annotations
	fleet := fleetOf(release, copied)
	fleet.PutCluster(clusterOn("stays", "1.0.0"))
	fleet.PutCluster(clusterOn("left", "2.0.0"))

	view := fleet.At(noon.Add(time.Minute))
	if holders := view.Holders("v1.0.0"); len(holders) != 2 || !holders[0].Until.Equal(noon.Add(10*time.Minute)) {
		t.Errorf("holders are %+v", holders)
	}
	if written := view.TenantsAnnotation("v1.0.0"); written != stored {
		t.Errorf("it would be rewritten as %s", written)
	}
	if use := view.Use("v3.0.0"); use != plan.Unused {
		t.Errorf("a copy under another name is %s", use)
	}
}

func TestAClusterThatLeavesBeforeItIsRecordedStillHolds(t *testing.T) {
	fleet := fleetOf(activeRelease("v1.0.0"))
	fleet.PutCluster(clusterOn("left", "1.0.0"))
	fleet.PutCluster(clusterOn("left", "2.0.0"))
	fleet.PutRelease(releaseOf("v1.0.0", v1alpha1.StateDeprecated))
	if use := fleet.At(noon).Use("v1.0.0"); use != plan.Used {
		t.Errorf("the release is %s", use)
	}

	fleet.DropCluster(clusterOn("left", "").Ref)
	fleet.PutCluster(clusterOn("left", "2.0.0"))
	if use := fleet.At(noon).Use("v1.0.0"); use != plan.Unused {
		t.Errorf("with a new cluster of the same name, the release is %s", use)
	}
}

func TestWhatIsStoredStaysBounded(t *testing.T) {
	fleet := fleetOf(activeRelease("v1.0.0"))
	for _, version := range []string{"1.0.0", "2.0.0"} {
		for i := range 30000 {
			fleet.PutCluster(clusterOn(fmt.Sprint("c", i), version))
		}
	}
	status, _ := fleet.At(noon).Status("v1.0.0")
	if size := len(fleet.At(noon).TenantsAnnotation("v1.0.0")); size > 175_000 ||
		len(status.Usage.Holders) != 20 || status.Usage.Clusters < 29990 {
		t.Errorf("a record of %d bytes, and %d holders named of %d", size, len(status.Usage.Holders), status.Usage.Clusters)
	}
	// Any other choice would differ from one reconcile to the next, and each would write the status.
	for i, want := range fleet.At(noon).Holders("v1.0.0")[:len(status.Usage.Holders)] {
		if got := status.Usage.Holders[i].Name; got != want.Name {
			t.Errorf("holder %d is %s, want %s", i, got, want.Name)
		}
	}
}
