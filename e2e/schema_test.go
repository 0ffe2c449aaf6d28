package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"oncecart/examples"
)

func TestEverythingHasADescription(t *testing.T) {
	for name, definition := range schema().Types {
		if definition.BuiltIn {
			continue
		}
		assert.NotEmpty(t, definition.Description, name)
		for _, value := range definition.EnumValues {
			assert.NotEmpty(t, value.Description, "%s.%s", name, value.Name)
		}
		for _, field := range definition.Fields {
			if field.Position == nil { // added by the parser, for introspection
				continue
			}
			assert.NotEmpty(t, field.Description, "%s.%s", name, field.Name)
			for _, argument := range field.Arguments {
				assert.NotEmpty(t, argument.Description, "%s.%s(%s)", name, field.Name, argument.Name)
			}
		}
	}
}

func TestIntrospectionShowsEachMutationsPolicy(t *testing.T) {
	s := newShop(t)
	fields := s.anonymous.query(`{ __type(name: "Mutation") { fields { name description } } }`).ok()

	for _, field := range schema().Mutation.Fields {
		require.Contains(t, fields.text(`fields.#(name=="`+field.Name+`").description`), "Locking policy: "+policyOf(field))
	}
}

func policyOf(mutation *ast.FieldDefinition) string {
	return mutation.Directives.ForName("locking").Arguments.ForName("policy").Value.Raw
}

func TestPlaygroundTourRuns(t *testing.T) {
	s := newShop(t)
	shopper, variables := s.guest(), obj{"key": unique(), "variantId": s.variant("5", 10)}

	for _, name := range examples.Tour {
		operation, err := examples.Operations.ReadFile("operations/" + name + ".graphql")
		require.NoError(t, err)
		if order := shopper.query(string(operation), variables).ok().text("order.id"); order != "" {
			variables["orderId"] = order
		}
	}
	require.Equal(t, []string{"order.placed", "order.updated", "order.cancelled"}, s.events("order_1"))
}
