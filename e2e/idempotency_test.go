package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
)

// specimen is a call of one mutation that succeeds.
type specimen struct {
	caller client
	input  obj
	// change is fields that make it another request, and one that is well formed.
	change obj
}

// specimens has an entry for every mutation, added by the test file of its feature. Each call of one
// sets up objects of its own.
var specimens = map[string]func(*shop) specimen{}

func TestEveryMutationHappensOnce(t *testing.T) {
	s := newShop(t, "ONCECART_DEMO=true")
	second := s.start()
	callers := map[string]client{"GUEST": s.guest(), "CUSTOMER": s.customer(), "STAFF": s.staff}

	for _, field := range schema().Mutation.Fields {
		if slices.Contains(credentialMutations, field.Name) {
			continue
		}
		t.Run(field.Name, func(t *testing.T) {
			require.Contains(t, specimens, field.Name, "every mutation needs a specimen")
			s := s.in(t)
			name, selection := field.Name, objectsOf(field)

			specimen := specimens[name](s)
			input := keyed(specimen.input)
			first := specimen.caller.mutate(name, input, selection).ok()
			require.False(t, first.replayed())
			require.Equal(t, input["clientMutationId"], first.text("clientMutationId"))

			again := specimen.caller.via(second).mutate(name, input, selection).ok()
			require.True(t, again.replayed())
			require.Equal(t, first.Raw, strings.Replace(again.Raw, `"replayed":true`, `"replayed":false`, 1))

			if len(input) > 1 { // an input that is only a key has no other form
				specimen.caller.mutate(name, with(input, specimen.change), selection).is("IDEMPOTENCY_KEY_REUSED")
			}
			specimen.caller.mutate(name, with(input, obj{"clientMutationId": "1"}), "").is("INVALID_INPUT").at("clientMutationId")

			specimen = specimens[name](s)
			input = keyed(specimen.input)
			copies := race(16, func(i int) answer {
				return specimen.caller.via([]*server{s.server, second}[i%2]).insist(name, input, selection)
			})
			require.Equal(t, map[string]int{"OK": 16}, tally(copies))
			require.Equal(t, map[bool]int{false: 1, true: 15}, tallyBy(copies, answer.replayed))
			require.Equal(t, 1, s.count("idempotency_records WHERE key = $1", input["clientMutationId"]))

			s.anonymous.mutate(name, input, "").is("UNAUTHENTICATED")
			s.anonymous.as("forged").mutate(name, input, "").is("UNAUTHENTICATED")
			roles := field.Directives.ForName("access").Arguments.ForName("roles").Value.String()
			for role, caller := range callers {
				if caller.t = t; !strings.Contains(roles, role) {
					caller.mutate(name, input, "").is("FORBIDDEN")
				}
			}
		})
	}
}

// objectsOf selects the id of each object in a mutation's payload.
func objectsOf(mutation *ast.FieldDefinition) (selection string) {
	for _, field := range schema().Types[mutation.Type.Name()].Fields {
		if schema().Types[field.Type.Name()].Fields.ForName("id") != nil {
			selection += field.Name + " { id } "
		}
	}
	return selection
}

func TestFingerprintIgnoresSpelling(t *testing.T) {
	s := newShop(t)
	variant := s.variant("5", 1)
	s.staff.mutate("updateVariant", obj{"clientMutationId": "the-same-key", "variantId": variant, "expectedVersion": 1, "price": "10.0"}, "").ok()

	literal := s.staff.query(`mutation { updateVariant(input: {price: "10.00", stockPolicy: null, expectedVersion: 1,
		variantId: "` + variant + `", clientMutationId: "the-same-key"}) { replayed userErrors { code } } }`)
	require.True(t, literal.ok().replayed())
}

func TestKeysAreScopedToCallerAndMutation(t *testing.T) {
	s := newShop(t)
	buyer, input := s.guest(), orderOf(line(s.variant("5", 10), 1))

	mine, theirs := buyer.place(input).ok(), s.guest().place(input).ok()
	require.NotEqual(t, mine.text("order.id"), theirs.text("order.id"))
	cancelled := buyer.mutate("cancelOrder", obj{"clientMutationId": input["clientMutationId"], "orderId": mine.text("order.id")}, "").ok()
	require.False(t, cancelled.replayed())

	require.Equal(t, "CANCELLED", buyer.place(input).ok().text("order.status"), "a replay shows the order as it is now")
}

func TestStaffCredentialsShareOneScope(t *testing.T) {
	s := newShop(t)
	variant := s.variant("5", 0)
	key, err := s.run("staff-key")
	require.NoError(t, err, key)
	input := keyed(obj{"variantId": variant, "delta": 3})

	s.staff.mutate("adjustStock", input, "").ok()
	require.True(t, s.anonymous.as(strings.TrimSpace(key)).mutate("adjustStock", input, "").ok().replayed())
	require.Equal(t, 3, s.stock(variant))
}

func TestRefusalByStateIsStoredAndBadInputIsNot(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("5", 0)
	input := orderOf(line(variant, 1))

	buyer.place(with(input, obj{"email": nil})).is("INVALID_INPUT").at("email")
	require.False(t, buyer.place(input).is("OUT_OF_STOCK").replayed())
	s.staff.mutate("adjustStock", obj{"variantId": variant, "delta": 1}, "").ok()

	late := buyer.place(input).is("OUT_OF_STOCK").at("lines", "0", "quantity")
	require.True(t, late.replayed())
	require.Equal(t, variant, late.text("userErrors.0.variantId"))
	require.Equal(t, 1, s.stock(variant))
}

func TestKeyOutlivesItsRecord(t *testing.T) {
	s := newShop(t)
	buyer, variant := s.guest(), s.variant("5", 0)
	delivery, order := keyed(obj{"variantId": variant, "delta": 1}), orderOf(line(variant, 1))
	s.staff.mutate("adjustStock", delivery, "").ok()
	first := buyer.place(order).ok()

	s.exec("DELETE FROM idempotency_records")

	require.Equal(t, first.text("order.id"), buyer.place(order).ok().text("order.id"), "though the variant is now sold out")
	buyer.place(with(order, obj{"remark": "other"})).is("IDEMPOTENCY_KEY_REUSED")
	require.True(t, s.staff.mutate("adjustStock", delivery, "").ok().replayed())
	require.Equal(t, 0, s.stock(variant))
}

func TestDuplicateOfARunningRequestIsInProgress(t *testing.T) {
	s := newShop(t)
	slow, tap := s.startTapped()
	buyer, input := s.guest(), orderOf(line(s.variant("5", 10), 1))
	awaitCommit, proceed := tap.stallCommitOf(t, `INSERT INTO "orders"`)
	first := make(chan answer, 1)
	go func() { first <- buyer.via(slow).place(input) }()
	awaitCommit()

	duplicate := buyer.mutate("placeOrder", input, orderFields)
	proceed()

	require.True(t, duplicate.is("IN_PROGRESS").Get("userErrors.0.retryable").Bool())
	require.Equal(t, (<-first).ok().text("order.id"), buyer.place(input).ok().text("order.id"))
}

func TestConnectionLostAtCommit(t *testing.T) {
	s := newShop(t)
	flaky, tap := s.startTapped()
	buyer, variant := s.guest().via(flaky), s.variant("5", 10)

	for placed, cut := range []verdict{cutBefore, cutAfter} {
		tap.atCommitOf(`INSERT INTO "orders"`, func() verdict {
			tap.off()
			return cut
		})
		buyer.mutate("placeOrder", orderOf(line(variant, 1)), orderFields).ok()
		require.Equal(t, placed+1, s.count("orders"))
	}

	// The order commits, and then the database cannot be reached to find that out.
	tap.atCommitOf(`INSERT INTO "orders"`, func() verdict {
		tap.on(func(string, string) verdict { return cutBefore })
		return cutAfter
	})
	input := orderOf(line(variant, 1))
	buyer.mutate("placeOrder", input, orderFields).is("OUTCOME_UNKNOWN")
	tap.off()
	require.True(t, buyer.place(input).ok().replayed())
	require.Equal(t, 7, s.stock(variant))
}
