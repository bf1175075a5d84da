package compatibility

import (
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/release-operator/release-operator/internal/dev/clustertest"
)

const checkout = "../.."

// offer lists names by what they belong to, such as flags by command. Each file in offered/ is one.
type offer map[string][]string

func readOffer(t *testing.T, dir, name string) offer {
	t.Helper()
	promised := decode[offer](t, readFile(t, dir, "offered", name+".yaml"))
	if len(promised) == 0 {
		t.Fatalf("%s.yaml promises nothing", name)
	}
	return promised
}

func (o offer) add(group string, names ...string) { o[group] = append(o[group], names...) }

func (o offer) groups() []string { return slices.Sorted(maps.Keys(o)) }

// keeps returns an error that names everything that was promised and is no longer offered.
func (o offer) keeps(promised offer) error {
	var errs []error
	for _, group := range promised.groups() {
		names, found := o[group]
		lost := slices.DeleteFunc(slices.Clone(promised[group]), func(name string) bool {
			return slices.Contains(names, name)
		})
		if !found {
			errs = append(errs, fmt.Errorf("%s is gone", group))
		} else if len(lost) > 0 {
			errs = append(errs, fmt.Errorf("%s has lost %q", group, lost))
		}
	}
	return errors.Join(errs...)
}

func TestNamesAreStillOffered(t *testing.T) {
	forEachFormat(t, func(t *testing.T, dir string) {
		for name, today := range map[string]offer{
			"commands":     commandsOf(t, clustertest.Binary(t)),
			"crds":         crdsOf(t, clustertest.Binary(t)),
			"chart-values": chartValuesOf(t, checkout),
			"go-api":       goAPIOf(t, checkout),
		} {
			t.Run(name, func(t *testing.T) { clustertest.Must(t, today.keeps(readOffer(t, dir, name))) })
		}
	})
}

var (
	helpCommand = regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`)
	helpFlag    = regexp.MustCompile(`(?m)^  (?:(-\w),|   ) (--[\w.-]+).*?(?:\(default "?(.*?)"?\))?$`)
)

// commandsOf reads each command's flags from its help, with their short forms and defaults.
func commandsOf(t *testing.T, binary string) offer {
	found := offer{}
	for _, command := range helpCommand.FindAllStringSubmatch(output(t, exec.Command(binary, "--help")), -1) {
		help := output(t, exec.Command(binary, command[1], "--help"))
		for _, flag := range helpFlag.FindAllStringSubmatch(help, -1) {
			short, long, value := flag[1], flag[2], flag[3]
			found.add(command[1], long, strings.TrimSuffix(long+"="+value, "="), strings.TrimPrefix(short+"/"+long, "/"))
		}
	}
	return found
}

// crdsOf lists the names, columns and fields of the CRDs that the program prints.
func crdsOf(t *testing.T, binary string) offer {
	found := offer{}
	for document := range strings.SplitSeq(output(t, exec.Command(binary, "crds")), "\n---\n") {
		spec := decode[apiextensionsv1.CustomResourceDefinition](t, document).Spec
		for _, version := range spec.Versions {
			kind := spec.Names.Kind + "/" + version.Name
			found.add(kind+" names", spec.Names.Plural+"."+spec.Group, string(spec.Scope))
			found.add(kind+" names", slices.Concat(spec.Names.ShortNames, spec.Names.Categories)...)
			for _, column := range version.AdditionalPrinterColumns {
				found.add(kind+" columns", column.Name)
			}
			found.addFields(kind, version.Schema.OpenAPIV3Schema)
		}
	}
	return found
}

// addFields lists a schema's fields as name:type, and their allowed values as name=value. An optional field is also
// listed as name?:type, so that it cannot become required.
func (o offer) addFields(path string, schema *apiextensionsv1.JSONSchemaProps) {
	if schema.Items != nil {
		o.addFields(path+"[]", schema.Items.Schema)
	}
	for name, field := range schema.Properties {
		o.add(path, name+":"+field.Type)
		if !slices.Contains(schema.Required, name) {
			o.add(path, name+"?:"+field.Type)
		}
		for _, value := range field.Enum {
			o.add(path, name+"="+strings.Trim(string(value.Raw), `"`))
		}
		o.addFields(path+"."+name, &field)
	}
}

// chartValuesOf lists the keys that the chart's values.yaml sets, and those that its schema allows.
func chartValuesOf(t *testing.T, root string) offer {
	chart := filepath.Join(root, "helm", "release-operator")
	found := offer{"values.yaml": keysOf(decode[any](t, readFile(t, chart, "values.yaml")))}
	schema := decode[any](t, readFile(t, chart, "values.schema.json"))
	walk("", schema, anyIndex, func(path string, value any) {
		parts := strings.Split(path, ".")
		key := strings.NewReplacer("properties.", "", ".items", "[]").Replace(path)
		if len(parts) > 1 && parts[len(parts)-2] == "properties" {
			found.add("values.schema.json", key)
		} else if key, isEnum := strings.CutSuffix(key, ".enum[]"); isEnum {
			found.add("values.schema.json", fmt.Sprint(key, "=", value))
		}
	})
	return found
}
