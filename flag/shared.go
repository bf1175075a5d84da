package flag

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"
)

// sharedKeys are the settings that a question must have in common with the daemon, to give its answer.
var sharedKeys = []string{
	keyNamespace, keyGrace, keyLimit, keyUpgradeHold, keySources, "service.delivery.backend", "service.delivery.skipconfig",
}

// RegisterShared adds the daemon's flags that bear on what a question answers.
// Call the result with the text of the daemon's config file, or with none.
// Here the flags win over the file: they say "suppose it were so".
func RegisterShared(flags *pflag.FlagSet) func(config []byte) (Options, error) {
	given := define(pflag.NewFlagSet("", pflag.ContinueOnError))
	for _, key := range sharedKeys {
		flags.AddFlag(given.flags.Lookup(key))
	}
	return func(config []byte) (Options, error) {
		v := define(pflag.NewFlagSet("", pflag.ContinueOnError))
		root, err := parseYAML(config)
		if err == nil {
			err = (&document{values: v, path: "config.yml", known: v.fileKeys(), seen: map[string]bool{}}).readSection("", root)
		}
		if err != nil {
			return Options{}, fmt.Errorf("the operator's config.yml: %w", err)
		}
		for _, key := range sharedKeys {
			if flag := given.flags.Lookup(key); flag.Changed {
				err = errors.Join(err, v.flags.Set(key, flag.Value.String()))
			}
		}
		return v.Options, errors.Join(err, v.checkPolicy())
	}
}
