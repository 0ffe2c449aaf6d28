package repo

import (
	"context"

	"oncecart/internal/telemetry"
	"oncecart/models"
)

// A session that waits for a row waits for its holder's transaction, and meanwhile has a tuple lock that names the table.
const selectLockWaits = `WITH
	locks AS MATERIALIZED (SELECT * FROM pg_locks),
	sessions AS MATERIALIZED (SELECT * FROM pg_stat_activity WHERE datname = current_database()),
	waits AS MATERIALIZED (SELECT pid, pg_blocking_pids(pid) AS blocked_by, waitstart, locktype,
			coalesce(relation, (SELECT relation FROM locks AS own WHERE own.pid = locks.pid AND own.locktype = 'tuple' LIMIT 1)) AS relation
		FROM locks JOIN sessions USING (pid) WHERE NOT granted)
	SELECT pid, coalesce(blocked_by, '{}') AS blocked_by, application_name AS application, state, query AS statement,
		xact_start AS transaction_started_at, waitstart AS waiting_since, locktype AS lock_type, relation::regclass::text AS "table"
	FROM sessions LEFT JOIN waits USING (pid)
	WHERE waits.pid IS NOT NULL OR pid IN (SELECT unnest(blocked_by) FROM waits)
	ORDER BY xact_start, pid LIMIT 200`

// LockWaits lists who waits for whom.
func (s *Shop) LockWaits(ctx context.Context) (sessions []models.DatabaseSession, _ error) {
	err := s.db.NewRaw(selectLockWaits).Scan(ctx, &sessions)
	for i, session := range sessions {
		sessions[i].Statement = telemetry.RedactSQL(session.Statement)
	}
	return sessions, err
}
