package gqlhttp

import (
	"maps"
	"slices"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"oncecart/models"
)

const (
	maxDepth   = 20 // the standard introspection query is 15 deep
	maxAliases = 100
	// maxCost is the most values that an answer could hold. It admits 100 products, each with 250 variants
	// of 18 fields.
	maxCost = 500_000
	// maxSubscriptionCost is lower because a subscription runs again at each change.
	maxSubscriptionCost = 10_000
	// maxVisits stops fragments that spread one another from taking long to measure.
	maxVisits = 20_000

	// What a list without a page size is taken to hold.
	assumedListSize  = 10
	assumedTypeCount = 200
)

func checkCost(operation *graphql.OperationContext) *gqlerror.Error {
	meter := costMeter{variables: operation.Variables, budget: maxCost, refusesNUL: operation.Operation.Operation != ast.Mutation}
	if operation.Operation.Operation == ast.Subscription {
		meter.budget = maxSubscriptionCost
	}
	meter.measure(operation.Operation.SelectionSet, 1, 1)
	return meter.refusal
}

// costMeter walks an operation with its fragments spread, and stops at the first limit that it passes.
type costMeter struct {
	variables             map[string]any
	budget                int
	cost, aliases, visits int
	// refusesNUL is unset for a mutation, which refuses one by field, in its payload.
	refusesNUL bool
	refusal    *gqlerror.Error
}

// measure counts a selection that could appear in the answer so many times.
func (m *costMeter) measure(set ast.SelectionSet, times, depth int) {
	for _, selection := range set {
		if m.visits++; m.visits > maxVisits {
			m.refuse("The query's fragments spread to over the limit of %d fields.", maxVisits)
		}
		if m.refusal != nil {
			return
		}
		switch selection := selection.(type) {
		case *ast.InlineFragment:
			m.measure(selection.SelectionSet, times, depth)
		case *ast.FragmentSpread:
			m.measure(selection.Definition.SelectionSet, times, depth)
		case *ast.Field:
			m.measureField(selection, times, depth)
		}
	}
}

func (m *costMeter) measureField(field *ast.Field, times, depth int) {
	if field.Alias != field.Name {
		m.aliases++
	}
	m.cost += times
	switch {
	case depth > maxDepth:
		m.refuse("The query is over the depth limit of %d.", maxDepth)
	case m.aliases > maxAliases:
		m.refuse("The query is over the limit of %d aliases.", maxAliases)
	case m.cost > m.budget:
		m.refuse("The query's cost is over the limit of %d values. Ask for smaller pages or fewer fields.", m.budget)
	case m.refusesNUL && slices.ContainsFunc(field.Arguments, m.hasNUL):
		m.refusal = coded("INVALID_INPUT", "An argument must not contain a NUL character.")
	case len(field.SelectionSet) > 0:
		m.measure(field.SelectionSet, times*m.items(field), depth+1)
	}
}

// items is how many objects a field could yield.
func (m *costMeter) items(field *ast.Field) int {
	switch parent := field.ObjectDefinition.Name; {
	case field.Definition.Arguments.ForName("first") != nil:
		first := field.ArgumentMap(m.variables)["first"]
		if size, err := graphql.UnmarshalInt(first); first != nil && err == nil {
			return min(max(size, 1), models.MaxPageSize) // the resolver refuses a size out of range
		}
		return models.DefaultPageSize
	case parent == "__Schema" && field.Name == "types":
		return assumedTypeCount
	case field.Definition.Type.Elem == nil, strings.HasSuffix(parent, "Connection"), strings.HasPrefix(parent, "__"):
		return 1
	default:
		return assumedListSize
	}
}

func (m *costMeter) refuse(format string, limit int) {
	m.refusal = coded(codeLimitExceeded, format, limit)
}

func (m *costMeter) hasNUL(argument *ast.Argument) bool {
	value, _ := argument.Value.Value(m.variables) // validation has passed it
	return hasNUL(value)
}

func hasNUL(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.ContainsRune(value, 0)
	case []any:
		return slices.ContainsFunc(value, hasNUL)
	case map[string]any:
		return hasNUL(slices.Collect(maps.Values(value)))
	default:
		return false
	}
}
