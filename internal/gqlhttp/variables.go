package gqlhttp

import (
	"encoding/json"
	"slices"

	"github.com/99designs/gqlgen/graphql/errcode"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// checkVariables fills in the variables' defaults, and refuses a value that is not of its variable's type.
// gqlparser's own check works by reflection, which was a tenth of the server's time for an order.
func checkVariables(schema *ast.Schema, operation *ast.OperationDefinition, variables map[string]any) *gqlerror.Error {
	for _, variable := range operation.VariableDefinitions {
		value, given := variables[variable.Variable]
		if !given && variable.DefaultValue != nil {
			variables[variable.Variable], _ = variable.DefaultValue.Value(nil) // validation has passed it
		} else if fault := checkValue(schema, variable.Type, value); fault != nil {
			problem := coded(errcode.ValidationFailed, "$%s %s.", fault.within(ast.PathName(variable.Variable)).path, fault.rule)
			problem.Path = fault.within(ast.PathName("variable")).path
			return problem
		}
	}
	return nil
}

type valueFault struct {
	path ast.Path
	rule string
}

func (f *valueFault) within(outer ast.PathElement) *valueFault {
	f.path = slices.Insert(f.path, 0, outer)
	return f
}

func checkValue(schema *ast.Schema, wanted *ast.Type, value any) *valueFault {
	list, isList := value.([]any)
	switch {
	case value == nil && wanted.NonNull:
		return &valueFault{rule: "must be given, and not null"}
	case value == nil:
		return nil
	case wanted.Elem != nil && !isList: // a lone item stands for a list of one
		return checkValue(schema, wanted.Elem, value)
	case wanted.Elem != nil:
		for i, item := range list {
			if fault := checkValue(schema, wanted.Elem, item); fault != nil {
				return fault.within(ast.PathIndex(i))
			}
		}
		return nil
	}
	definition := schema.Types[wanted.NamedType]
	if object, ok := value.(map[string]any); ok && definition.Kind == ast.InputObject {
		return checkObject(schema, definition, object)
	}
	if !isLeafOf(definition, value) {
		return &valueFault{rule: "must be of type " + definition.Name}
	}
	return nil
}

func checkObject(schema *ast.Schema, definition *ast.Definition, object map[string]any) *valueFault {
	for name := range object {
		// Clients send objects that they have queried back as input.
		if definition.Fields.ForName(name) == nil && name != "__typename" {
			return &valueFault{path: ast.Path{ast.PathName(name)}, rule: "is not a field of " + definition.Name}
		}
	}
	for _, field := range definition.Fields {
		if value, given := object[field.Name]; given || field.DefaultValue == nil {
			if fault := checkValue(schema, field.Type, value); fault != nil {
				return fault.within(ast.PathName(field.Name))
			}
		}
	}
	return nil
}

// isLeafOf takes a number for text and digits for a number, since forms give postal codes and quantities either way.
func isLeafOf(definition *ast.Definition, value any) bool {
	text, isText := value.(string)
	if number, ok := value.(json.Number); ok {
		text, isText = string(number), true
	}
	switch definition.Name {
	case "String", "ID":
		return isText
	case "Int":
		_, err := json.Number(text).Int64()
		return err == nil
	case "Boolean":
		_, ok := value.(bool)
		return ok
	default: // any other scalar checks itself
		return definition.Kind == ast.Scalar || definition.EnumValues.ForName(text) != nil
	}
}
