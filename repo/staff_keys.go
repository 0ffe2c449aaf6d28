package repo

import (
	"context"

	"github.com/uptrace/bun"

	"oncecart/internal/auth"
	"oncecart/internal/db"
	"oncecart/models"
)

// keyEnding is how much of a token is kept to tell it by. It leaves over 100 bits unknown.
const keyEnding = 4

var selectLiveStaffKeys = db.NewSelect[models.StaffKey]("FROM staff_keys WHERE hash = ANY($1) AND revoked_at IS NULL")

// NewStaffKey stores the hash of a new staff token and returns the token, which cannot be read again.
func (s *Shop) NewStaffKey(ctx context.Context, name string) (string, error) {
	if err := s.Runner.Check(models.CreateStaffKeyInput{Name: name}); err != nil {
		return "", err
	}
	token := auth.NewStaffKey()
	_, err := insertStaffKey(ctx, s.db, name, token)
	return token, err
}

// FirstStaffKey is NewStaffKey for a shop that has never had one. Otherwise it returns "".
func (s *Shop) FirstStaffKey(ctx context.Context) (string, error) {
	if exists, err := s.db.NewSelect().Table("staff_keys").Exists(ctx); exists || err != nil {
		return "", err
	}
	return s.NewStaffKey(ctx, "First start")
}

func insertStaffKey(ctx context.Context, into bun.IDB, name, token string) (int64, error) {
	key := &models.StaffKey{Name: name, Hash: auth.Hash(token), EndsWith: token[len(token)-keyEnding:]}
	_, err := into.NewInsert().Model(key).Exec(ctx)
	return key.ID, err
}

func (s *Shop) fetchLiveStaffKeys(ctx context.Context, hashes []string) (map[string]bool, error) {
	wanted := make([][]byte, len(hashes))
	for i, hash := range hashes {
		wanted[i] = []byte(hash)
	}
	keys, err := selectLiveStaffKeys.All(ctx, s.db, wanted)
	live := make(map[string]bool, len(keys))
	for _, key := range keys {
		live[string(key.Hash)] = true
	}
	return live, err
}

// StaffKey is nil unless there is such a key and the caller is staff.
func (s *Shop) StaffKey(ctx context.Context, caller models.Caller, id int64) (*models.StaffKey, error) {
	return staffOnly[models.StaffKey](ctx, s, caller, id)
}

// StaffKeys is a page of the keys, newest first, for staff.
func (s *Shop) StaffKeys(ctx context.Context, page models.Page) (*models.StaffKeyConnection, error) {
	keys, err := all[models.StaffKey](ctx, newestFirst(s.db.NewSelect(), page))
	return models.NewConnection(page, keys, func(k *models.StaffKey) models.Cursor { return models.Cursor{ID: k.ID} }), err
}
