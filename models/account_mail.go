package models

import (
	"fmt"
	"net/url"
	"strings"
	"time"
)

const tokenPlaceholder = "{token}"

// MailPurpose is what a mailed token may be used for.
type MailPurpose string

// The purposes of mailed tokens.
const (
	MailReset  MailPurpose = "RESET"
	MailVerify MailPurpose = "VERIFY"
)

// AccountMail is a mail that was asked for, and then the token that it carried.
type AccountMail struct {
	ID int64 `bun:",pk,autoincrement"`
	// CustomerID is nil if the email that it was asked for has no account.
	CustomerID *int64
	Purpose    MailPurpose
	ExpiresAt  time.Time
	UsedAt     *time.Time
}

// AccountMailJob sends an AccountMail. It holds neither address nor token.
type AccountMailJob struct {
	MailID int64 `json:"mailId"`
}

// Kind names the job.
func (AccountMailJob) Kind() string { return "account_mail" }

// Lifetime is how long a token works, from when it was asked for.
func (p MailPurpose) Lifetime() time.Duration {
	if p == MailReset {
		return time.Hour
	}
	return 3 * 24 * time.Hour
}

// Letter words the mail. It quotes nothing that a user typed, so nobody can use it to write to a stranger.
func (p MailPurpose) Letter(link, token string) (subject, text string) {
	step := "enter this code in the shop:\n\n" + token
	if link != "" {
		step = "open this link:\n\n" + strings.ReplaceAll(link, tokenPlaceholder, token)
	}
	if p == MailReset {
		return "Reset your password", fmt.Sprintf("To choose a new password, %s\n\n"+
			"It works once, within an hour. If you did not ask for it, ignore this mail: your password stays as it is.\n", step)
	}
	return "Confirm your email address", fmt.Sprintf("To confirm that this address is yours, %s\n\n"+
		"It works for three days. If you did not create an account, ignore this mail.\n", step)
}

// IsTokenLink reports whether link is an absolute URL with a place for a token.
func IsTokenLink(link string) bool {
	parsed, err := url.Parse(link)
	return err == nil && parsed.IsAbs() && strings.Contains(link, tokenPlaceholder)
}

// Check implements Input.
func (RequestEmailVerificationInput) Check(Checker) {}

// Check implements Input.
func (in VerifyEmailInput) Check(c Checker) { c.Name("token", &in.Token) }
