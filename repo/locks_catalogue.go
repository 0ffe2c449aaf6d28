package repo

// Collections and products are locked before variants. No sale locks either.
var (
	collectionRows = rowLock(variantRows.Rank-2, "collections")
	productRows    = rowLock(variantRows.Rank-1, "products")
)

const lockFreeProducts = `SELECT ARRAY(SELECT id FROM products WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE SKIP LOCKED)`

// An import's locks. It waits its turn behind another import, however long that takes.
const (
	lockImports          = `SELECT pg_advisory_xact_lock(hashtext('oncecart import'), 0)`
	lockImportedProducts = `SELECT count(*) FROM (SELECT FROM products WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE) AS locked`
	lockStagedVariants   = `SELECT count(*) FROM (
		SELECT FROM variants WHERE id = ANY(ARRAY(SELECT id FROM staged_variants)) ORDER BY id FOR NO KEY UPDATE) AS locked`
)
