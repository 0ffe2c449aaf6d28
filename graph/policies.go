// Package graph holds the GraphQL schema, a file per area, and the code that gqlgen makes of it.
package graph

import (
	"fmt"
	"strings"
	"sync"

	"oncecart/models"
)

// Policies are the mutations' locking policies, by name. It fails if a mutation declares none. It also
// adds each policy to its field's description, since introspection does not show directives.
var Policies = sync.OnceValues(func() (map[string]models.LockPolicy, error) {
	policies := map[string]models.LockPolicy{}
	for _, field := range parsedSchema.Mutation.Fields {
		if strings.HasPrefix(field.Name, "__") {
			continue
		}
		locking := field.Directives.ForName("locking")
		if locking == nil {
			return nil, fmt.Errorf("the mutation %s declares no @locking policy", field.Name)
		}
		policy := locking.Arguments.ForName("policy").Value.Raw
		policies[field.Name] = models.LockPolicy(policy)
		field.Description += "\n\nLocking policy: " + policy + "."
	}
	return policies, nil
})
