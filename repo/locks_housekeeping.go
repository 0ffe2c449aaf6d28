package repo

// lockOldRecords takes the finished records older than $3 on the pages from $1 up to $2. It waits for none, so it
// cannot deadlock with a login that is moving them; one that it passes over is met on the next lap.
const lockOldRecords = `SELECT ctid FROM idempotency_records
	WHERE ctid >= format('(%s,0)', $1::bigint)::tid AND ctid < format('(%s,0)', $2::bigint)::tid
	AND created_at < now() - $3::interval AND status <> 'PROCESSING' FOR UPDATE SKIP LOCKED`
