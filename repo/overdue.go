package repo

import (
	"context"
	"log/slog"
	"time"

	"oncecart/internal/db"
	"oncecart/internal/metrics"
	"oncecart/internal/wait"
)

const overdueEvery = time.Second

// EndOverdueTransactions frees what frozen servers hold, until its context ends. Every server runs it,
// since a leader could be the one that froze.
func (s *Shop) EndOverdueTransactions(ctx context.Context) {
	for ; ctx.Err() == nil; wait.For(ctx, overdueEvery, nil) {
		bounded, cancel := context.WithTimeout(ctx, db.MaxRequestAge)
		ended, err := s.db.EndOverdue(bounded)
		cancel()
		if ended > 0 {
			metrics.OverdueEnded.Add(float64(ended))
			slog.WarnContext(ctx, "ended request transactions that were overdue", "count", ended, "limit", db.MaxRequestAge)
		} else if err != nil && db.Classify(err) != db.Unavailable {
			slog.ErrorContext(ctx, "looking for overdue transactions failed", "error", err)
		}
	}
}
