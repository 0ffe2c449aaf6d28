package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/localdb/localdbtest"
)

// newPrivateShop has a new data directory, and is not started.
func newPrivateShop(t *testing.T) *shop {
	dir, err := localdbtest.MakeDir()
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return &shop{t: t, env: []string{"ONCECART_DATA_DIR=" + dir, "ONCECART_ADDR=127.0.0.1:0", "ONCECART_ADMIN_TOKEN=" + adminToken}}
}

func (s *shop) must(args ...string) {
	s.t.Helper()
	output, err := s.run(args...)
	require.NoError(s.t, err, output)
}

func (s *shop) refuses(reason string, args ...string) {
	s.t.Helper()
	output, err := s.run(args...)
	require.Error(s.t, err, output)
	require.Contains(s.t, output, reason)
}

func TestBackupOfARunningPrivateShopIsRestoredWhole(t *testing.T) {
	t.Parallel()
	s, file := newPrivateShop(t), filepath.Join(t.TempDir(), "shop.dump")
	s.use(s.start())
	ledger := s.trade()
	buyer, variant := s.guest(), s.variant("5", 10)

	s.must("backup", file)
	late := s.guest()
	lateOrder := late.buy(variant, 1)
	restored := newPrivateShop(t)
	restored.must("restore", file)
	restored.use(restored.start())

	restored.matches(ledger)
	require.Equal(t, 10, restored.stock(variant))
	require.Greater(t, row(buyer.via(restored.server).buy(variant, 1)), row(lateOrder), "no id is used twice")
	restored.guests(3)
	late.via(restored.server).place(orderOf(line(variant, 1))).is("UNAUTHENTICATED")
	info, err := os.Stat(file)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode())
}

func TestBackupAndRestoreOverwriteNothing(t *testing.T) {
	s := newShop(t)
	s.env = append(s.env, "DATABASE_URL="+s.databaseURL+"&pool_max_conns=4") // which libpq would refuse
	dir := t.TempDir()
	file, torn := filepath.Join(dir, "shop.dump"), filepath.Join(dir, "torn.dump")
	s.guest().buy(s.variant("5", 1), 1)
	s.must("backup", file)
	whole, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(torn, whole[:len(whole)-200], 0o600))
	empty := &shop{t: t, env: slices.Concat(s.env, []string{"DATABASE_URL=" + newDatabase(t, "template1")})}

	s.refuses("in the way", "backup", file)
	s.refuses("not empty", "restore", file)
	empty.refuses("holds no shop", "backup", filepath.Join(dir, "nothing.dump"))
	empty.refuses("was not written by", "restore", "backup_test.go")
	empty.refuses("pg_restore", "restore", torn)
	empty.must("restore", file) // the torn one left nothing behind

	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, left, 2)
}
