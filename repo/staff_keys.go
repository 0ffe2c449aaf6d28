package repo

import (
	"context"

	"oncecart/internal/auth"
)

// NewStaffKey stores the hash of a new staff token and returns the token, which cannot be read again.
func (s *Shop) NewStaffKey(ctx context.Context, name string) (string, error) {
	key := auth.NewStaffKey()
	_, err := s.db.NewRaw(`INSERT INTO staff_keys (name, hash) VALUES (?, ?)`, name, auth.Hash(key)).Exec(ctx)
	return key, err
}

// FirstStaffKey is NewStaffKey for a shop that has never had one. Otherwise it returns "".
func (s *Shop) FirstStaffKey(ctx context.Context) (string, error) {
	if exists, err := s.db.NewSelect().Table("staff_keys").Exists(ctx); exists || err != nil {
		return "", err
	}
	return s.NewStaffKey(ctx, "First start")
}
