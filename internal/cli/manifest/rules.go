package manifest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/cel/environment"
)

// brokenRules runs the list-type and CEL validators on a value that is otherwise valid.
func (s *schema) brokenRules(value any) (errs field.ErrorList) {
	if len(s.XValidations) > 0 && !s.rules().hold(value) {
		validator := s.rules().validator()
		errs, _ = validator.Validate(context.Background(), nil, nil, value, nil, celconfig.RuntimeCELCostBudget)
	}
	if s.XListType != nil {
		parent := &structural.Structural{Properties: map[string]structural.Structural{"list": *s.Structural}}
		errs = append(errs, listtype.ValidateListSetsAndMaps(nil, parent, map[string]any{"list": value})...)
	}
	return errs
}

// celRules are the CEL rules of one level, as the API server compiles them. Its validator spends most of its time
// copying the schema, so it is asked only to describe a failure.
type celRules struct {
	compiled  []cel.CompilationResult
	schema    common.Schema
	validator func() *cel.Validator
}

func compileRules(s *structural.Structural) celRules {
	text := fmt.Sprint(s.XValidations)
	s = trim(*s, func(name string) bool { return strings.Contains(text, name) })
	if s.Items != nil {
		s.Items.XValidations = nil // The items' rules run at their own level, and may read what was trimmed.
	}
	compiled, err := cel.Compile(s, model.SchemaDeclType(s, false), celconfig.PerCallLimit,
		environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()), cel.StoredExpressionsEnvLoader())
	runtime.Must(err)
	validator := sync.OnceValue(func() *cel.Validator { return cel.NewValidator(s, false, celconfig.PerCallLimit) })
	return celRules{compiled, cacheSchema(&model.Structural{Structural: s}), validator}
}

// hold reports whether every rule is true of the value.
func (r celRules) hold(value any) bool {
	variables := map[string]any{cel.ScopedVarName: common.UnstructuredToVal(value, r.schema)}
	return !slices.ContainsFunc(r.compiled, func(rule cel.CompilationResult) bool {
		if rule.Program == nil {
			return true
		}
		result, _, err := rule.Program.Eval(variables)
		return err != nil || result.Value() != true
	})
}

// cachedSchema is a schema that does not copy its parts each time that a rule reads a field.
type cachedSchema struct {
	common.Schema
	items      common.Schema
	properties map[string]common.Schema
}

func cacheSchema(s common.Schema) common.Schema {
	cached := &cachedSchema{Schema: s, properties: s.Properties()}
	for name, property := range cached.properties {
		cached.properties[name] = cacheSchema(property)
	}
	if s.Type() == "array" {
		cached.items = cacheSchema(s.Items())
	}
	return cached
}

func (s *cachedSchema) Items() common.Schema { return s.items }

func (s *cachedSchema) Properties() map[string]common.Schema { return s.properties }
