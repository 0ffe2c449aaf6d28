package models

import (
	"strings"
	"time"
)

const maxSearchWords = 8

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

// Profile is the rest of a customer's row. It is apart because every order reads a Customer.
type Profile struct {
	ID        int64
	FirstName *string
	LastName  *string
	Phone     *string
	CreatedAt time.Time
}

// The API's containers of customers.
type (
	CustomerConnection = Connection[Customer]
	CustomerEdge       = Edge[Customer]
	CustomerPayload    struct {
		Payload
		Customer *Customer
	}
)

// GlobalID implements Node.
func (c *Customer) GlobalID() ID { return KindCustomer.ID(c.ID) }

// EmailVerified reports whether the customer has shown that they read their email.
func (c *Customer) EmailVerified() bool { return c.EmailVerifiedAt != nil }

// Role is what the customer's sessions may do.
func (c *Customer) Role() Role {
	if c.Email == nil {
		return RoleGuest
	}
	return RoleCustomer
}

// Status is whether the customer has an account.
func (c *Customer) Status() CustomerStatus {
	switch {
	case c.DeletedAt != nil:
		return CustomerStatusDeleted
	case c.Email == nil:
		return CustomerStatusGuest
	default:
		return CustomerStatusRegistered
	}
}

// Words are what the search asks for.
func (f CustomerFilter) Words() ([]string, error) {
	search := Or(f.Search, "")
	words := strings.Fields(search)
	if len(words) > maxSearchWords || len(search) > maxSearchWords*MaxName || strings.ContainsRune(search, 0) {
		return nil, Refuse(ErrorCodeInvalidInput, "search must be at most %d words of plain text.", maxSearchWords).At("filter", "search")
	}
	return words, nil
}

// Check implements Input.
func (in UpdateProfileInput) Check(c Checker) {
	c.Text("firstName", in.FirstName, MaxName)
	c.Text("lastName", in.LastName, MaxName)
	c.Text("phone", in.Phone, MaxName)
}

// Check implements Input.
func (in DeleteAccountInput) Check(c Checker) { c.Text("password", in.Password, maxPassword) }

// Check implements Input.
func (EraseCustomerInput) Check(Checker) {}
