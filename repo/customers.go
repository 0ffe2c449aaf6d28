package repo

import (
	"context"
	"database/sql"
	"math"
	"strings"

	"github.com/uptrace/bun"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var selectProfiles = db.NewSelect[models.Profile]("FROM customers WHERE id = ANY($1)")

var customerStatuses = map[models.CustomerStatus]string{
	models.CustomerStatusRegistered: "password_hash IS NOT NULL",
	models.CustomerStatusGuest:      "email IS NULL AND deleted_at IS NULL",
	models.CustomerStatusDeleted:    "deleted_at IS NOT NULL",
}

// Customer is the customer with this id, if the caller may see them.
func (s *Shop) Customer(ctx context.Context, caller models.Caller, id int64) (*models.Customer, error) {
	if !caller.CanSee(id) {
		return nil, nil
	}
	return one[models.Customer](ctx, s.db.NewSelect().Where("id = ?", id))
}

// Profiles are those of customers whom the caller was allowed to see.
func (s *Shop) Profiles(ctx context.Context, customerIDs []int64) (map[int64]models.Profile, error) {
	rows, err := selectProfiles.All(ctx, s.db, customerIDs)
	profiles := make(map[int64]models.Profile, len(rows))
	for _, profile := range rows {
		profiles[profile.ID] = *profile
	}
	return profiles, err
}

// Customers is a page of the shop's customers, newest first, for staff.
func (s *Shop) Customers(ctx context.Context, filter models.CustomerFilter, page models.Page) (*models.CustomerConnection, error) {
	words, err := filter.Words()
	if err != nil {
		return nil, err
	}
	query := s.db.NewSelect().Where(customerStatuses[models.Or(filter.Status, models.CustomerStatusRegistered)])
	if filter.EmailVerified != nil {
		query.Where("(email_verified_at IS NOT NULL) = ?", *filter.EmailVerified)
	}
	// Ids follow created_at to within idDisorder. Bounding them keeps the walk from starting at the newest, or going on to the oldest.
	if from := filter.CreatedFrom; from != nil {
		query.Where(`created_at >= to_timestamp(? / 1e6) AND id > coalesce((SELECT id FROM customers
			WHERE created_at < to_timestamp(? / 1e6) ORDER BY created_at DESC LIMIT 1), 0)`, from.UnixMicro(), from.Add(-idDisorder).UnixMicro())
	}
	if before := filter.CreatedBefore; before != nil {
		query.Where(`created_at < to_timestamp(? / 1e6) AND id < coalesce((SELECT id FROM customers
			WHERE created_at >= to_timestamp(? / 1e6) ORDER BY created_at LIMIT 1), ?)`, before.UnixMicro(), before.Add(idDisorder).UnixMicro(), math.MaxInt64)
	}
	if len(words) > 0 {
		query = s.db.NewSelect().Where("id = ANY(ARRAY(SELECT id FROM (?) AS page))", s.customersBeginning(words, query, page))
	}
	customers, err := all[models.Customer](ctx, newestFirst(query, page))
	return models.NewConnection(page, customers, func(c *models.Customer) models.Cursor { return models.Cursor{ID: c.ID} }), err
}

const customersTriedPerPlace = 180

// customersBeginning finds a page of those candidates whose email or a name begins with each word.
func (s *Shop) customersBeginning(words []string, candidates *bun.SelectQuery, page models.Page) *bun.SelectQuery {
	each := make([]condition, len(words))
	for i, word := range words {
		each[i] = bun.SafeQuery("(email_key LIKE lower(?0) OR first_name_key LIKE lower(?0) OR last_name_key LIKE lower(?0))",
			strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`).Replace(word)+"%")
	}
	candidates.Table("customers").ColumnExpr("id, 0 AS key")
	matching := s.db.NewSelect().ColumnExpr("id, key").TableExpr("(? OFFSET 0) AS customer", candidates.Clone().Where("?", and(each)))
	walk := newestFirst(candidates.ColumnExpr("? AS matches", and(each)), page)
	return sieve{walk: walk.Limit, gathered: newestFirst(matching, page), perPlace: customersTriedPerPlace}.page(s.db, page.Limit())
}

// withEmail limits a query of customers to the account with an email.
func withEmail(query *bun.SelectQuery, email string) *bun.SelectQuery {
	return query.Where("email_key = lower(?)", strings.TrimSpace(email))
}

// lockCustomer locks a customer and reads them. It is nil if there is none.
func lockCustomer(ctx context.Context, tx *mutation.Tx, id int64) (*models.Customer, error) {
	return lockOne[models.Customer](ctx, tx, customerRows, id)
}

// touched reports whether a statement found a row.
func touched(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}
