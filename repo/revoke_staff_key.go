package repo

import (
	"context"

	"oncecart/internal/mutation"
	"oncecart/models"
)

// RevokeStaffKey stops a key from working. Its row stays, to show that it existed and when it ended.
func (s *Shop) RevokeStaffKey(ctx context.Context, tx *mutation.Tx, _ models.Call, in models.RevokeStaffKeyInput) (int64, error) {
	key := &models.StaffKey{ID: models.KindStaffKey.Row(in.StaffKeyID)}
	found, err := touched(tx.NewUpdate().Model(key).Set("revoked_at = coalesce(revoked_at, now())").WherePK().Exec(ctx))
	if err == nil && !found {
		return 0, models.NotFound("staff key").At("staffKeyId")
	}
	return key.ID, err
}
