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

// Session is one sign-in.
type Session struct {
	ID         int64 `bun:",pk,autoincrement"`
	CustomerID int64
	ExpiresAt  time.Time
}

func (c Checker) newPassword(field, password string) {
	if length := utf8.RuneCountInString(password); length < minPassword || length > maxPassword {
		c.Fail(field, "must have from %d to %d characters", minPassword, maxPassword)
	}
}

// Check implements Input.
func (in RegisterCustomerInput) Check(c Checker) {
	c.Email("email", &in.Email)
	c.newPassword("password", in.Password)
}

// Check implements Input.
func (in LoginInput) Check(c Checker) {
	c.Text("email", &in.Email, MaxName)
	c.Text("password", &in.Password, maxPassword)
}

// Check implements Input.
func (in ChangePasswordInput) Check(c Checker) {
	c.Text("currentPassword", &in.CurrentPassword, maxPassword)
	c.newPassword("newPassword", in.NewPassword)
}

// Check implements Input.
func (in RequestPasswordResetInput) Check(c Checker) { c.Email("email", &in.Email) }

// Check implements Input.
func (in ResetPasswordInput) Check(c Checker) {
	c.Name("token", &in.Token)
	c.newPassword("newPassword", in.NewPassword)
}
