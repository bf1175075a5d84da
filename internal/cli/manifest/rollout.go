package manifest

import (
	"fmt"
	"io"
	"os"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/release-operator/release-operator/api/v1alpha1"
)

const rolloutKind = "ReleaseRollout"

// ReadRollout reads the one ReleaseRollout in a file, or in stdin for the path "-". It fails on any problem.
func ReadRollout(stdin io.Reader, path string) (*v1alpha1.ReleaseRollout, error) {
	documents, name, err := readDocuments(stdin, path)
	if err != nil {
		return nil, err
	}
	documents = slices.DeleteFunc(documents, func(node *yaml.Node) bool {
		node = resolve(node)
		return textOf(node, "kind") != rolloutKind || textOf(node, "apiVersion") != v1alpha1.GroupVersion.String()
	})
	if len(documents) != 1 {
		return nil, fmt.Errorf("%s must hold one %s (apiVersion %s), and holds %d",
			name, rolloutKind, v1alpha1.GroupVersion, len(documents))
	}
	rollout := &v1alpha1.ReleaseRollout{}
	return rollout, Files{Problems: decodeObject(name, documents[0], rolloutKind, rolloutSchema(), rollout)}.Err()
}

func readDocuments(from io.Reader, path string) (documents []*yaml.Node, name string, _ error) {
	name = describePaths([]string{path})
	if path != Stdin {
		file, err := os.Open(path)
		if err != nil {
			return nil, name, err
		}
		defer file.Close()
		from = file
	}
	text, problem := readText(name, from)
	if problem == nil {
		documents, problem = parse(name, text)
	}
	if problem != nil {
		return nil, name, *problem
	}
	return documents, name, nil
}
