package repo

import (
	"fmt"
	"os"
	"sync/atomic"

	"oncecart/internal/auth"
	"oncecart/internal/db"
	"oncecart/internal/mail"
	"oncecart/models"
)

// AccountSettings are the choices about accounts and mail.
type AccountSettings struct {
	SMTPURL   string `name:"smtp-url" env:"ONCECART_SMTP_URL" placeholder:"URL" help:"The mail server: smtp://user:password@host:587 (STARTTLS), smtps://user:password@host:465 (TLS) or smtp://host:25?tls=off. Without it no mail is sent."`
	MailFrom  string `env:"ONCECART_MAIL_FROM" placeholder:"ADDRESS" help:"Whom mail is from, such as \"Shop <shop@example.com>\". A mail server needs it."`
	ResetURL  string `name:"reset-url" env:"ONCECART_RESET_URL" placeholder:"URL" help:"The storefront's page for a new password, with {token} in it. Without it the mail holds only the token."`
	VerifyURL string `name:"verify-url" env:"ONCECART_VERIFY_URL" placeholder:"URL" help:"The storefront's page that verifies an email, with {token} in it. Without it the mail holds only the token."`
}

// accounts is the part of a Shop that keeps accounts.
type accounts struct {
	// mailer is nil when the shop cannot send mail.
	mailer         mail.Sender
	adminTokenHash []byte
	// liveStaffKeys takes a token's hash.
	liveStaffKeys *db.Gatherer[string, bool]
	guestsSweptTo atomic.Int64
}

func (s *Shop) openAccounts() (err error) {
	s.adminTokenHash, s.liveStaffKeys = auth.Hash(s.settings.AdminToken), db.NewGatherer(s.fetchLiveStaffKeys)
	settings := s.settings.Accounts
	for name, link := range map[string]string{"ONCECART_RESET_URL": settings.ResetURL, "ONCECART_VERIFY_URL": settings.VerifyURL} {
		if link != "" && !models.IsTokenLink(link) {
			return fmt.Errorf("%s must be a URL with {token} in it, such as https://shop.example.com/account?token={token}", name)
		}
	}
	switch {
	case settings.SMTPURL != "":
		if s.mailer, err = mail.NewSMTP(settings.SMTPURL, settings.MailFrom); err != nil {
			return fmt.Errorf("ONCECART_SMTP_URL and ONCECART_MAIL_FROM: %w", err)
		}
	case s.settings.Demo:
		s.mailer = mail.Printer{Out: os.Stdout}
	}
	return nil
}
