package flag

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/giantswarm/microerror"
	"go.yaml.in/yaml/v3"
)

// maxFileBytes is what a ConfigMap can hold.
const maxFileBytes = 1 << 20

// extensions are tried in v4's order. The empty one matches a name that already has an extension.
var extensions = []string{".json", ".toml", ".yaml", ".yml", ""}

// findFiles returns the first match for each name. A missing file is not an error, as in v4.
func (v *values) findFiles() []string {
	var paths []string
	for _, name := range v.files {
		if path, found := findFile(v.dirs, name); found {
			paths = append(paths, path)
		} else if v.flags.Changed(keyFiles) || v.flags.Changed(keyDirs) {
			v.warn("found no config file %s.{json,toml,yaml,yml} in %s", name, strings.Join(v.dirs, ", "))
		}
	}
	return paths
}

func findFile(dirs []string, name string) (string, bool) {
	for _, dir := range dirs {
		for _, extension := range extensions {
			path := filepath.Join(os.ExpandEnv(dir), name+extension)
			if filepath.IsAbs(name) {
				path = name + extension
			}
			if info, err := os.Stat(path); err == nil && !info.IsDir() && filepath.Ext(path) != "" {
				return path, true
			}
		}
	}
	return "", false
}

func (v *values) readFile(path string) error {
	root, err := parseFile(path)
	if err == nil && isNull(root) {
		v.warn("config file %s is empty", path)
	}
	if err == nil {
		err = v.readDocument(path, root)
	}
	if err != nil {
		return fmt.Errorf("config file %s: %w", path, err)
	}
	return nil
}

func parseFile(path string) (*yaml.Node, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	switch {
	case err != nil:
		return nil, microerror.Mask(err)
	case len(text) > maxFileBytes:
		return nil, errors.New("it is larger than 1 MiB")
	case filepath.Ext(path) == ".toml":
		return parseTOML(text)
	}
	return parseYAML(text)
}

func parseTOML(text []byte) (*yaml.Node, error) {
	var tree map[string]any // The TOML decoder has no node type, so the tree is converted to YAML nodes.
	if err := toml.Unmarshal(text, &tree); err != nil {
		return nil, microerror.Mask(err)
	}
	root := &yaml.Node{}
	return root, microerror.Mask(root.Encode(tree))
}

// parseYAML reads JSON too.
func parseYAML(text []byte) (*yaml.Node, error) {
	root := &yaml.Node{}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, microerror.Mask(err)
		case isNull(next.Content[0]):
		case !isNull(root):
			return nil, fmt.Errorf("line %d: a second document starts; put all keys in one", next.Line)
		default:
			root = next.Content[0]
		}
	}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }
