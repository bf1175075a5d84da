package flag

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/release-operator/release-operator/internal/cli/spelling"
)

// fileKeys gives the keys that a config file may set, and the sections that lead to them.
func (v *values) fileKeys() []string {
	var keys []string
	v.flags.VisitAll(func(flag *pflag.Flag) {
		if strings.HasPrefix(flag.Name, "server.") || strings.HasPrefix(flag.Name, "service.") {
			for key := flag.Name; key != ""; key, _ = splitKey(key) {
				keys = append(keys, key)
			}
		}
	})
	slices.Sort(keys)
	return slices.Compact(keys)
}

// judgeUnknown lets keys pass that v4 ignored, since files in the field have
// them. It refuses what looks meant for a key that is new, and so in no such file.
func judgeUnknown(key string, known []string) (fatal bool, advice string) {
	if key == "apiversion" {
		return true, "; give the config file itself, not the ConfigMap around it"
	}
	section, _ := splitKey(key)
	inOwnSection := strings.HasPrefix(section, "service.") && !isV4Key(section)
	meant := likelyMeant(key, known)
	if meant == "" {
		return inOwnSection, ""
	}
	return inOwnSection || !isV4Key(meant), "; did you mean " + meant + "?"
}

// likelyMeant finds a key that is spelt much the same, or else one that is only in another section.
func likelyMeant(key string, known []string) string {
	if nearest := spelling.Nearest(key, known); nearest != "" {
		return nearest
	}
	_, name := splitKey(key)
	for _, candidate := range known {
		if strings.HasSuffix("."+candidate, "."+name) {
			return candidate
		}
	}
	return ""
}

func splitKey(key string) (section, name string) {
	dot := strings.LastIndexByte(key, '.')
	return key[:max(dot, 0)], key[dot+1:]
}
