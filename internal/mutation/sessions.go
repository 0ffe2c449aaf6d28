package mutation

import (
	"context"

	"oncecart/internal/db"
	"oncecart/models"
)

var selectSessions = db.NewSelect[models.Session]("FROM sessions WHERE id = ANY($1)")

// SessionIsLive is for reads and replays. Checks that arrive together share a statement.
func (r *Runner) SessionIsLive(ctx context.Context, id int64) (bool, error) {
	return r.sessions.Get(ctx, id)
}

func gatherSessions(database *db.DB) *db.Gatherer[int64, bool] {
	return db.NewGatherer(func(ctx context.Context, ids []int64) (map[int64]bool, error) {
		sessions, err := selectSessions.All(ctx, database, ids)
		live := make(map[int64]bool, len(sessions))
		for _, session := range sessions {
			live[session.ID] = true
		}
		return live, err
	})
}
