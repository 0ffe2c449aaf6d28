package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func init() {
	specimens["createStaffKey"] = func(s *shop) specimen { return specimen{s.staff, obj{"name": "Warehouse"}, obj{"name": "Other"}} }
	specimens["revokeStaffKey"] = func(s *shop) specimen {
		key := s.staff.mutate("createStaffKey", obj{"name": "Warehouse"}, "staffKey { id }").ok().text("staffKey.id")
		return specimen{s.staff, obj{"staffKeyId": key}, obj{"staffKeyId": "staffKey_0"}}
	}
}

func TestStaffKeyIsShownOnceAndEndsOnEveryServer(t *testing.T) {
	s := newShop(t)
	input := keyed(obj{"name": "Warehouse"})
	const list = "{ staffKeys { nodes { id name endsWith revokedAt } } }"

	created := s.staff.mutate("createStaffKey", input, "token staffKey { id }").ok()
	token, id := created.text("token"), created.text("staffKey.id")
	holder := s.anonymous.as(token).via(s.start())

	require.Equal(t, token[len(token)-4:], holder.query(list).ok().text("nodes.0.endsWith"))
	require.Empty(t, s.staff.mutate("createStaffKey", input, "token").ok().text("token"))
	require.Empty(t, s.tablesWith(token))
	require.Equal(t, "null", s.guest().node(id, "").ok().Raw)
	s.guest().query(list).is("FORBIDDEN")

	s.staff.mutate("revokeStaffKey", obj{"staffKeyId": id}, "").ok()
	holder.query(list).is("UNAUTHENTICATED")
	require.NotEmpty(t, s.staff.query(list).ok().text("nodes.0.revokedAt"))
	s.staff.mutate("revokeStaffKey", obj{"staffKeyId": "staffKey_99"}, "").is("NOT_FOUND").at("staffKeyId")
	s.staff.mutate("createStaffKey", obj{"name": " "}, "").is("INVALID_INPUT").at("name")
}

func TestStaffKeySurvivesALostCommit(t *testing.T) {
	s := newShop(t)
	flaky, tap := s.startTapped()
	tap.atCommitOf(`INSERT INTO "staff_keys"`, func() verdict {
		tap.off()
		return cutAfter
	})

	token := s.staff.via(flaky).mutate("createStaffKey", obj{"name": "Warehouse"}, "token").ok().text("token")

	require.Len(t, s.anonymous.as(token).query("{ staffKeys { nodes { id } } }").ok().texts("nodes"), 1)
}
