package repo

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"oncecart/internal/db"
	"oncecart/internal/shopifycsv"
	"oncecart/models"
)

const (
	// rowsPerStep bounds the memory of an import or export, beyond that of the file.
	rowsPerStep = 1000
	// analyseAfter is the number of changed products from which the planner should not wait for autovacuum to tell it.
	analyseAfter = 1000
)

// ImportOptions are the choices for one import.
type ImportOptions struct {
	// DryRun writes and locks nothing.
	DryRun bool
	// ResetStock sets the stock of existing variants to the file's quantities.
	ResetStock bool
	// IntoEmptyShop does nothing if the shop has a product.
	IntoEmptyShop bool
	// Progress, if set, hears how many of the file's products have been dealt with.
	Progress func(done int)
}

// ImportReport is what an import did, or would do.
type ImportReport struct {
	Products, Variants ImportCounts
	// Notes counts what was skipped or may surprise, by a line that describes it.
	Notes map[string]int
}

// ImportCounts sorts the things in a file by what became of them.
type ImportCounts struct{ Created, Updated, Unchanged int }

// stagedVariant is a variant as it is to be stored. Its stock counts only if ResetsStock.
type stagedVariant struct {
	models.VariantRow
	ResetsStock bool
}

var (
	insertImportEvents = db.NewInsert[models.Event]()

	updateStagedProducts = fmt.Sprintf(`UPDATE products SET (%[1]s) = (SELECT %[1]s FROM staged_products WHERE id = products.id) WHERE id = ANY($1)`,
		db.Columns[productRow]())
	// A sale since the variant was staged may have left units owed, and then back-orders stay on.
	updateStagedVariants = fmt.Sprintf(`UPDATE variants SET (%s) = (staged.%s), event_sequence = variants.event_sequence + 1,
			stock = CASE WHEN resets_stock THEN staged.stock ELSE variants.stock END,
			backorder = staged.backorder OR NOT resets_stock AND variants.stock < 0
		FROM staged_variants AS staged WHERE variants.id = staged.id`, strings.Join(variantSettings, ", "), strings.Join(variantSettings, ", staged."))
)

const (
	recordStagedStock = `INSERT INTO stock_movements (variant_id, delta, reason)
		SELECT id, staged.stock - variants.stock, 'IMPORTED' FROM staged_variants AS staged JOIN variants USING (id)
		WHERE resets_stock AND staged.stock <> variants.stock`
	// Their products were saved with the stock as it was when they were staged.
	noteStagedCrossings = `INSERT INTO stock_crossings (product_id)
		SELECT staged.product_id FROM staged_variants AS staged JOIN variants USING (id)
		WHERE NOT resets_stock AND staged.stock <> variants.stock`
)

// ImportProducts loads a file in one transaction, and uses up its Products. If the file does not fit the shop, the
// error is a *shopifycsv.InvalidFileError.
//
// Orders lock only variants. Changes to those are staged and made last, so the shop sells throughout.
func (s *Shop) ImportProducts(ctx context.Context, file *shopifycsv.File, options ImportOptions) (*ImportReport, error) {
	tx, err := s.db.BeginBulk(ctx, pgx.ReadCommitted)
	if err != nil {
		return nil, err
	}
	defer tx.Close(ctx)
	im := &importer{file: file, options: options, report: &ImportReport{Notes: map[string]int{}}}
	if !options.DryRun {
		tx.Queue(lockImports)
		// Orders for the variants that it has locked would wait for as long as the import waits for the next.
		tx.Queue(`SET LOCAL lock_timeout = '5s'`)
		tx.Queue(`CREATE TEMPORARY TABLE staged_products (LIKE products, PRIMARY KEY (id)) ON COMMIT DROP`)
		tx.Queue(`CREATE TEMPORARY TABLE staged_variants (LIKE variants, resets_stock boolean, PRIMARY KEY (id)) ON COMMIT DROP`)
	}
	var stocked bool
	tx.Queue(`SELECT EXISTS (SELECT FROM products)`).QueryRow(func(row pgx.Row) error { return row.Scan(&stocked) })
	if err := tx.Flush(ctx); err != nil || stocked && options.IntoEmptyShop {
		return im.report, err
	}

	done := 0
	for given := range slices.Chunk(file.Products, rowsPerStep) {
		if err := im.step(ctx, tx, given); err != nil {
			return nil, explainImportFailure(err)
		}
		clear(given)
		if done += len(given); options.Progress != nil {
			options.Progress(done)
		}
	}
	if len(im.invalid.Problems) > 0 {
		return nil, &im.invalid
	} else if options.DryRun {
		return im.report, nil
	}

	tx.Queue(lockStagedVariants)
	tx.Queue(recordStagedStock)
	tx.Queue(noteStagedCrossings)
	tx.Queue(updateStagedVariants)
	if err := tx.Commit(ctx); err != nil {
		return nil, explainImportFailure(err)
	}
	if im.report.Products.Created+im.report.Products.Updated >= analyseAfter {
		_, _ = tx.ExecContext(ctx, `ANALYZE (SKIP_LOCKED) products, variants, facet_products, search_words`) // the import stands without it
	}
	return im.report, nil
}

func explainImportFailure(err error) error {
	if failure := db.Classify(err); failure == db.LockTimeout || failure == db.Race {
		return fmt.Errorf("someone else was changing one of the file's products, so nothing was imported; run it again: %w", err)
	}
	return err
}

// step merges some of the file's products with the shop's, and writes all that no order would wait for.
func (im *importer) step(ctx context.Context, tx *db.Tx, given []*shopifycsv.Product) error {
	stored, err := im.readStored(ctx, tx, given)
	if err != nil {
		return err
	}
	var changes importChanges
	for _, product := range given {
		im.merge(product, stored[product.Handle], tx.Now, &changes)
	}
	if im.options.DryRun || len(im.invalid.Problems) > 0 {
		return nil
	}
	return changes.write(ctx, tx)
}

// readStored locks the products that the shop already has, which keeps out edits of their variants too, and returns them by handle.
func (im *importer) readStored(ctx context.Context, tx *db.Tx, given []*shopifycsv.Product) (map[string]*models.Product, error) {
	handles := make([]string, len(given))
	for i, product := range given {
		handles[i] = product.Handle
	}
	found := readPairs[string, int64](tx, selectHandles, handles)
	if err := tx.Flush(ctx); err != nil || len(found) == 0 {
		return nil, err
	}
	ids := slices.Collect(maps.Values(found))
	if !im.options.DryRun {
		tx.Queue(lockImportedProducts, ids)
	}
	products := readProducts(tx, ids)
	err := tx.Flush(ctx)
	byHandle := make(map[string]*models.Product, len(products))
	for _, product := range products {
		byHandle[product.Handle] = product
	}
	return byHandle, err
}

// importChanges is what one step has to write.
type importChanges struct {
	created, updated []*models.Product
	added            []*models.VariantRow
	staged           []*stagedVariant
}

func (c *importChanges) write(ctx context.Context, tx *db.Tx) error {
	if err := insertProducts(ctx, tx, c.created...); err != nil {
		return err
	}
	if err := insertVariants(ctx, tx, c.added...); err != nil {
		return err
	}
	if err := db.Copy(ctx, tx, "staged_products", indexProducts(tx, c.updated...)); err != nil {
		return err
	}
	if err := db.Copy(ctx, tx, "staged_variants", c.staged); err != nil {
		return err
	}
	var events []*models.Event
	for _, product := range c.created {
		events = append(events, new(product.Event("product.created")))
	}
	var updatedIDs []int64
	for _, product := range c.updated {
		events, updatedIDs = append(events, new(product.Event("product.updated"))), append(updatedIDs, product.ID)
	}
	tx.Queue(updateStagedProducts, updatedIDs)
	insertImportEvents.Queue(tx, events...)
	return tx.Flush(ctx)
}
