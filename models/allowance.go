package models

// AllowanceKey is a customer, and the global id of a coupon or a sale.
type AllowanceKey struct {
	CustomerID int64 `bun:",pk"`
	Subject    ID    `bun:",pk"`
}

// Allowance is what a customer has had of a coupon or a sale with a per-customer limit.
type Allowance struct {
	AllowanceKey
	Taken, Allowed int32
}

// allows reports whether the buyer may have so many more of something with this limit.
func (m *Market) allows(buyer *Customer, subject ID, limit *int32, more int64) bool {
	if limit == nil {
		return true
	}
	if had := m.Allowances[AllowanceKey{buyer.ID, subject}]; had != nil {
		more += int64(had.Taken)
	}
	return more <= int64(*limit)
}

func (m *Market) takeAllowance(buyer *Customer, subject ID, limit *int32, count int32) {
	if limit == nil {
		return
	}
	key := AllowanceKey{buyer.ID, subject}
	if m.Allowances[key] == nil {
		m.Allowances[key] = &Allowance{AllowanceKey: key, Allowed: *limit}
	}
	m.Allowances[key].Taken += count
	m.Changes.Allowances = append(m.Changes.Allowances, m.Allowances[key])
}

// barred says what the buyer lacks for a coupon or a sale, or nothing. A limit for each customer
// needs an account, since guest sessions are free to make.
func (m *Market) barred(buyer *Customer, limited bool) string {
	switch {
	case m.Rules.VerifiedEmail && !buyer.EmailVerified():
		return "an account with a verified email"
	case limited && buyer.Role() != RoleCustomer:
		return "an account"
	default:
		return ""
	}
}
