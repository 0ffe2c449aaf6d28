package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

var dearerMugs = strings.Replace(mugs, "5.00", "6.00", 1)

// importUntilBlocked starts an import, and returns once it waits for a lock. finish waits for it to succeed.
func (s *shop) importUntilBlocked(text string, flags ...string) (finish func() string) {
	s.t.Helper()
	const blocked = "pg_stat_activity WHERE datname = current_database() AND application_name = 'oncecart bulk' AND wait_event_type = 'Lock'"
	before := s.count(blocked)
	var importing errgroup.Group
	var output string
	importing.Go(func() (err error) {
		output, err = s.load(text, flags...)
		return err
	})
	eventually(s.t, "the import waits", func() bool { return s.count(blocked) > before })
	return func() string {
		err := importing.Wait()
		require.NoError(s.t, err, output)
		return output
	}
}

// pauseImports stops them at their first edit's event, with the variants read and staged.
func (s *shop) pauseImports() (resume func()) {
	s.exec(`CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			SET LOCAL lock_timeout = 0; PERFORM pg_advisory_xact_lock(7, 7); RETURN NEW; END $$;
		CREATE TRIGGER pause BEFORE INSERT ON outbox FOR EACH ROW WHEN (NEW.type = 'product.updated') EXECUTE FUNCTION pause()`)
	return s.hold("SELECT pg_advisory_xact_lock(7, 7)")
}

func TestShopSellsDuringAnImport(t *testing.T) {
	s := newShop(t)
	const backorders = "Handle,Title,SKU,Price,Inventory tracker,Inventory quantity,Continue selling when out of stock\n" +
		"owed,Owed,OWED,5,shopify,1,continue\ngone,Gone,GONE,5,shopify,1,continue\n"
	s.mustLoad(backorders)
	buyer, resume := s.guest(), s.pauseImports()
	finish := s.importUntilBlocked(strings.NewReplacer(",5,", ",6,", "continue", "deny").Replace(backorders))

	during := buyer.mutate("placeOrder", orderOf(line(s.variantWithSKU("OWED"), 3), line(s.variantWithSKU("GONE"), 1)), orderFields).ok()
	resume()
	finish()

	require.Equal(t, "20.00", during.text("order.total.amount"))
	require.Equal(t, []string{"Default Title 6.00 -2"}, s.summary("owed"))
	require.Equal(t, []string{"Owed"}, s.staff.titles("filter: {available: true}"), "back-orders stay on while units are owed")
	require.Equal(t, []string{"Gone"}, s.staff.titles("filter: {available: false}"))
}

func TestSecondImportWaitsForTheFirst(t *testing.T) {
	s := newStoppedShop(t)
	s.mustLoad(mugs)
	resume, text := s.pauseImports(), dearerMugs+"cup,Cup,,,,CUP,,,3.00\n"
	first, second := s.importUntilBlocked(text), s.importUntilBlocked(text)

	resume()

	require.Contains(t, first(), "3 products: 1 created, 1 updated, 1 unchanged")
	require.Contains(t, second(), "3 products: 0 created, 0 updated, 3 unchanged")
}

func TestImportBuildsOnAWriteThatItWaitedFor(t *testing.T) {
	s := newStoppedShop(t)
	s.mustLoad(mugs)
	importBehind := func(write, text string, flags ...string) {
		tx, err := s.db.Begin(t.Context())
		require.NoError(t, err)
		defer func() { _ = tx.Rollback(t.Context()) }()
		_, err = tx.Exec(t.Context(), write)
		require.NoError(t, err)
		finish := s.importUntilBlocked(text, flags...)
		require.NoError(t, tx.Commit(t.Context()))
		finish()
	}

	importBehind("UPDATE products SET vendor = 'Kiln'", dearerMugs)
	require.Equal(t, 2, s.count("products WHERE vendor = 'Kiln'"))

	importBehind(`UPDATE variants SET stock = stock - 4 WHERE sku = 'MUG-S';
		INSERT INTO stock_movements (variant_id, delta, reason) SELECT id, -4, 'ADJUSTED' FROM variants WHERE sku = 'MUG-S'`,
		strings.Replace(mugs, ",10,", ",50,", 1), "--reset-stock")
	require.Equal(t, 1, s.count("stock_movements WHERE reason = 'IMPORTED' AND delta = 44"))
}
