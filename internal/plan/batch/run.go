package batch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/release-operator/release-operator/api/v1alpha1"
	"github.com/release-operator/release-operator/internal/plan/hash"
	"github.com/release-operator/release-operator/internal/plan/version"
)

// maxRunNameLength leaves room for the suffix that a Job gives its pods.
const maxRunNameLength = 57

// A run may not set the variables by which a loader, a shell or a common
// runtime is told to run other code, for that would change the job's command.
var (
	codePrefixes = []string{
		"LD_", "DYLD_", "BASH_", "PYTHON", "PERL", "RUBY", "GEM_", "NPM_CONFIG_", "GIT_",
		"LUA_", "DOTNET_", "CORECLR_", "OPENSSL_", "XDG_",
	}
	codeVariables = []string{
		"PATH", "HOME", "SHELL", "ENV", "IFS", "PS4", "SHELLOPTS", "BASHOPTS", "PROMPT_COMMAND",
		"CDPATH", "ZDOTDIR", "GCONV_PATH", "GLIBC_TUNABLES",
		"NODE_OPTIONS", "NODE_PATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS",
		"JAVA_OPTS", "JAVA_HOME", "CLASSPATH",
		"PHPRC", "PHP_INI_SCAN_DIR", "GOFLAGS", "KUBECONFIG", "KUBECTL_EXTERNAL_DIFF",
		"HELM_PLUGINS", "PAGER", "EDITOR", "VISUAL",
	}
	ownVariables = []string{
		v1alpha1.EnvReleaseName, v1alpha1.EnvBatchName, v1alpha1.EnvRunName,
		v1alpha1.EnvClusterName, v1alpha1.EnvClusterNamespace, v1alpha1.EnvClusterRelease,
	}
)

// RunIdentity is the name, labels and annotations of one run's objects.
type RunIdentity struct {
	// Name is that of the run's Job and of its Service.
	Name                string
	Labels, Annotations map[string]string
	// Selector matches the run's pods and no others.
	Selector map[string]string
}

// DesiredRun is what the Job of one run should be.
type DesiredRun struct {
	RunIdentity
	Index int
	// Job has the run's args and env worked in, escaped for the kubelet.
	Job v1alpha1.ReleaseJob
}

// ObjectName is the name of a run's Job and of its Service.
func (s *Schedule) ObjectName(index int) string {
	// The batch's name is cut short, so that a long one leaves room for the run's name.
	batch := s.batch.Name[:min(len(s.batch.Name), maxRunNameLength/2)]
	return hash.Name(maxRunNameLength, batch, s.batch.runName(index), strconv.Itoa(index), s.batch.ID[:8])
}

// Identity names and labels a run's objects.
func (s *Schedule) Identity(index int) RunIdentity {
	b, name := s.batch, s.ObjectName(index)
	return RunIdentity{
		Name: name,
		Labels: map[string]string{
			v1alpha1.LabelManagedBy: v1alpha1.Manager,
			v1alpha1.LabelRelease:   hash.LabelValue(b.Spec.Release),
			v1alpha1.LabelJob:       hash.LabelValue(b.Spec.Job),
			v1alpha1.LabelBatch:     hash.LabelValue(b.Name),
			v1alpha1.LabelRun:       hash.LabelValue(b.runName(index)),
			v1alpha1.LabelBatchID:   b.ID,
			v1alpha1.LabelRunIndex:  strconv.Itoa(index),
		},
		Annotations: map[string]string{v1alpha1.AnnotationBatch: b.Name, v1alpha1.AnnotationRunObject: name},
		Selector:    map[string]string{v1alpha1.LabelBatchID: b.ID, v1alpha1.LabelRunIndex: strconv.Itoa(index)},
	}
}

// desired returns the Job for one run. The operator's variables come first, so that the job can refer to them. The
// run's variables come last, so that the job cannot.
func (s *Schedule) desired(index int) DesiredRun {
	b, job := s.batch, *s.job
	var env []v1alpha1.JobEnvVar
	set := func(name, value string) {
		env = slices.DeleteFunc(env, func(variable v1alpha1.JobEnvVar) bool { return variable.Name == name })
		env = append(env, v1alpha1.JobEnvVar{Name: name, Value: literal(value)})
	}
	set(v1alpha1.EnvReleaseName, b.Spec.Release)
	set(v1alpha1.EnvBatchName, b.Name)
	set(v1alpha1.EnvRunName, b.runName(index))
	if release := b.clusterRelease(); release != "" {
		namespace, name, _ := strings.Cut(b.runName(index), "/")
		set(v1alpha1.EnvClusterName, name)
		set(v1alpha1.EnvClusterNamespace, namespace)
		set(v1alpha1.EnvClusterRelease, release)
	}
	for _, variable := range job.Env {
		if !slices.ContainsFunc(env, func(own v1alpha1.JobEnvVar) bool { return own.Name == variable.Name }) {
			env = append(env, variable)
		}
	}
	job.Args = slices.Clone(job.Args)
	if b.Spec.ForEachCluster == nil {
		for _, arg := range b.Spec.Runs[index].Args {
			job.Args = append(job.Args, literal(arg))
		}
		for _, variable := range b.Spec.Runs[index].Env {
			set(variable.Name, variable.Value)
		}
	}
	job.Env = env
	return DesiredRun{RunIdentity: s.Identity(index), Index: index, Job: job}
}

// clusterRelease returns the release version of the clusters that the runs are for, or "" if they are for none.
func (b *Batch) clusterRelease() string {
	if b.Spec.ForEachCluster != nil {
		return version.Identify(b.Spec.Release).Version
	}
	return b.Annotations[v1alpha1.AnnotationClusterRelease]
}

// namesCluster reports whether a run of a rollout's check gives its cluster in words that are safe to expand.
func (b *Batch) namesCluster(run v1alpha1.Run) bool {
	namespace, name, _ := strings.Cut(run.Name, "/")
	return len(validation.IsValidLabelValue(namespace))+len(validation.IsDNS1123Subdomain(name))+
		len(validation.IsValidLabelValue(b.clusterRelease())) == 0
}

// literal escapes text so that the kubelet does not expand $(NAME) in it, which could reveal a Secret.
func literal(text string) string {
	return strings.ReplaceAll(text, "$", "$$")
}

// refusal returns why a run's name, args or env could make the job run other code, or "".
func (s *Schedule) refusal(index int) string {
	if s.batch.Spec.ForEachCluster != nil {
		return ""
	}
	run, job := s.batch.Spec.Runs[index], s.job
	privileged := job.ServiceAccountName != "" || slices.ContainsFunc(job.Env, func(v v1alpha1.JobEnvVar) bool {
		return v.ValueFrom != nil
	})
	if len(run.Args) > 0 && len(job.Command)+len(job.Args) == 0 && privileged {
		return "the job has an account or a valueFrom but no command, so a run's args could become its command"
	}
	isCheck := s.batch.clusterRelease() != ""
	if isCheck && !s.batch.namesCluster(run) {
		return "the run of a check must be named namespace/name after its cluster"
	}
	if !isCheck && expands(job, v1alpha1.EnvRunName) && len(validation.IsValidLabelValue(run.Name)) > 0 {
		return "the job expands $(RUN_NAME), so the run's name must be a valid label value"
	}
	for _, variable := range run.Env {
		if why := forbidden(job, variable.Name); why != "" {
			return fmt.Sprintf("a run cannot set %s: %s", variable.Name, why)
		}
	}
	return ""
}

func forbidden(job *v1alpha1.ReleaseJob, name string) string {
	upper := strings.ToUpper(name)
	switch {
	case slices.Contains(ownVariables, name):
		return "the operator sets it"
	case slices.Contains(codeVariables, upper) ||
		slices.ContainsFunc(codePrefixes, func(prefix string) bool { return strings.HasPrefix(upper, prefix) }):
		return "it can change what the container runs"
	case slices.ContainsFunc(job.Env, func(v v1alpha1.JobEnvVar) bool { return v.Name == name && v.ValueFrom != nil }):
		return "the job takes it from a Secret or a ConfigMap"
	case expands(job, name):
		return "the job expands it into its command, args or env"
	}
	return ""
}

func expands(job *v1alpha1.ReleaseJob, name string) bool {
	refers := func(text string) bool { return strings.Contains(text, "$("+name+")") }
	return slices.ContainsFunc(job.Command, refers) || slices.ContainsFunc(job.Args, refers) ||
		slices.ContainsFunc(job.Env, func(v v1alpha1.JobEnvVar) bool { return refers(v.Value) })
}
