package flag

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

var (
	yamlBooleans = map[string]string{"yes": "true", "on": "true", "no": "false", "off": "false"}
	wantedByType = map[string]string{
		"bool": "true or false", "int": "a whole number", "duration": "a duration such as 90s, 10m or 24h",
	}
)

// override sets a flag from a config file or the environment. As in v4, these win over the command line. That surprises
// people, so it warns when a given flag is overridden.
func (v *values) override(flag *pflag.Flag, text, origin string) error {
	before, kind := flag.Value.String(), flag.Value.Type()
	text = strings.TrimSpace(text)
	if spelled, found := yamlBooleans[strings.ToLower(text)]; found && kind == "bool" {
		text = spelled
	}
	if err := flag.Value.Set(text); err != nil {
		if wanted, found := wantedByType[kind]; found {
			return fmt.Errorf("%q is not %s", text, wanted)
		}
		return err
	}
	if flag.Changed && flag.Value.String() != before && flag.Name != keySources && flag.Name != keyCatalogs {
		v.warn("%s overrides --%s", origin, flag.Name)
	}
	return nil
}

// readEnvironment reads only v4's keys. Names such as SERVICE_NAMESPACE are
// commonly set for other purposes, and must not move the operator's components.
func (v *values) readEnvironment() error {
	var errs []error
	v.flags.VisitAll(func(flag *pflag.Flag) {
		variable := strings.ToUpper(strings.ReplaceAll(flag.Name, ".", "_"))
		if text := os.Getenv(variable); text != "" && isV4Key(flag.Name) {
			if err := v.override(flag, text, variable); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", variable, err))
			}
		}
	})
	return errors.Join(errs...)
}
