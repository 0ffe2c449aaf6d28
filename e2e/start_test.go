package e2e

import (
	"regexp"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPrivateShopKeepsItsDataAcrossAKill(t *testing.T) {
	t.Parallel()
	s := newPrivateShop(t)
	s.env = append(s.env, "ONCECART_ADMIN_TOKEN=")
	s.use(s.start())
	token := regexp.MustCompile(`oncecart_staff_\w+`).FindString(s.server.output())
	s.staff = s.anonymous.as(token)
	buyer, variant := s.guest(), s.variant("5", 10)
	input := orderOf(line(variant, 1))
	buyer.place(input).ok()

	output, err := s.run("serve")
	require.Error(t, err)
	require.Contains(t, output, "in use")
	output, err = s.run("audit")
	require.NoError(t, err, output)

	s.server.stop(syscall.SIGKILL)
	s.use(s.start())
	require.NotContains(t, s.server.output(), "oncecart_staff_", "the token is shown once")
	require.True(t, buyer.via(s.server).place(input).ok().replayed())
	s.staff = s.anonymous.as(token)
	require.Equal(t, 9, s.stock(variant))
}

func TestServersStartingAtOnceMigrateSafely(t *testing.T) {
	s := newStoppedShop(t)
	s.env = append(s.env, "DATABASE_URL="+newDatabase(t, "template1"))

	var started []*server
	for range 4 {
		started = append(started, launch(t, command(s.env, "serve")))
	}
	for _, server := range started {
		server.awaitReady()
	}

	s.use(started[0])
	s.guest().via(started[1]).buy(s.variant("5", 1), 1)
}

func TestNewerSchemaIsRefused(t *testing.T) {
	s := newStoppedShop(t)
	s.corrupted = true
	s.exec("INSERT INTO schema_versions (version_id, is_applied) VALUES (9999, true)")

	output, err := s.run("serve")

	require.Error(t, err)
	require.Contains(t, output, "schema is at version 9999")
}

func TestCurrencyIsFixedAtFirstStart(t *testing.T) {
	s := newShop(t, "ONCECART_CURRENCY=JPY")

	output, err := s.run("serve", "--currency=EUR")

	require.Error(t, err)
	require.Contains(t, output, "stored in JPY")
}
