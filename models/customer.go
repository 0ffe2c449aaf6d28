package models

import (
	"time"
	"unicode/utf8"
)

// Limits on passwords, in characters.
const (
	minPassword = 8
	maxPassword = 256
)

// KindCustomer is the kind of a customer's id.
const KindCustomer Kind = "customer"

// Customer is a shopper. A guest has neither email nor password.
type Customer struct {
	ID              int64 `bun:",pk,autoincrement"`
	Email           *string
	PasswordHash    *string
	EmailVerifiedAt *time.Time
	// DeletedAt is set once the account has been erased. The row stays for the books.
	DeletedAt *time.Time
}

// EmailVerified reports whether the customer has shown that they read their email.
func (c *Customer) EmailVerified() bool { return c.EmailVerifiedAt != nil }

// GlobalID implements Node.
func (c *Customer) GlobalID() ID { return KindCustomer.ID(c.ID) }

// Role is what the customer's sessions may do.
func (c *Customer) Role() Role {
	if c.Email == nil {
		return RoleGuest
	}
	return RoleCustomer
}

// Session is one sign-in.
type Session struct {
	ID         int64 `bun:",pk,autoincrement"`
	CustomerID int64
	ExpiresAt  time.Time
}

// Check implements Input.
func (in RegisterCustomerInput) Check(c Checker) {
	c.Email("email", &in.Email)
	if length := utf8.RuneCountInString(in.Password); length < minPassword || length > maxPassword {
		c.Fail("password", "must have from %d to %d characters", minPassword, maxPassword)
	}
}

// Check implements Input.
func (in LoginInput) Check(c Checker) {
	c.Text("email", &in.Email, MaxName)
	c.Text("password", &in.Password, maxPassword)
}
