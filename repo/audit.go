package repo

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"strings"

	"github.com/uptrace/bun"

	"oncecart/models"
)

// Each file is one invariant: a comment that states it, then a query that describes the rows that break it.
//
//go:embed audit/*.sql
var invariants embed.FS

const breachesShown = 10

// Audit recomputes every invariant from the stored rows. It reads one snapshot, so the shop can go on selling.
func (s *Shop) Audit(ctx context.Context) (findings []models.AuditFinding, _ error) {
	files, err := invariants.ReadDir("audit")
	if err != nil {
		return nil, err
	}
	err = s.db.RunInTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, func(ctx context.Context, tx bun.Tx) error {
		// Each query reads whole tables. Where statistics lag behind a rush, a nested loop over two would take hours.
		if _, err := tx.ExecContext(ctx, "SET LOCAL enable_nestloop = off; SET LOCAL jit = off; SET LOCAL work_mem = '64MB'"); err != nil {
			return err
		}
		for _, file := range files {
			text, err := invariants.ReadFile("audit/" + file.Name())
			if err != nil {
				return err
			}
			comment, query, _ := strings.Cut(string(text), "\n")
			var breaches []struct {
				Example string
				Total   int32
			}
			if err := tx.NewRaw("SELECT example, count(*) OVER () AS total FROM (?) AS breach (example) LIMIT ?",
				bun.Safe(query), breachesShown).Scan(ctx, &breaches); err != nil {
				return fmt.Errorf("%s: %w", file.Name(), err)
			}
			finding := models.AuditFinding{Invariant: strings.TrimPrefix(comment, "-- ")}
			for _, breach := range breaches {
				finding.Breaches, finding.Examples = breach.Total, append(finding.Examples, breach.Example)
			}
			findings = append(findings, finding)
		}
		return nil
	})
	return findings, err
}
