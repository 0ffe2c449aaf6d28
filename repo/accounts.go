package repo

import (
	"fmt"
	"os"

	"oncecart/internal/mail"
)

// AccountSettings are the choices about accounts and mail.
type AccountSettings struct {
	SMTPURL  string `name:"smtp-url" env:"ONCECART_SMTP_URL" placeholder:"URL" help:"The mail server: smtp://user:password@host:587 (STARTTLS), smtps://user:password@host:465 (TLS) or smtp://host:25?tls=off. Without it no mail is sent."`
	MailFrom string `env:"ONCECART_MAIL_FROM" placeholder:"ADDRESS" help:"Whom mail is from, such as \"Shop <shop@example.com>\". A mail server needs it."`
}

// accounts is the part of a Shop that keeps accounts.
type accounts struct {
	// mailer is nil when the shop cannot send mail.
	mailer mail.Sender
}

func (s *Shop) openAccounts() (err error) {
	switch settings := s.settings.Accounts; {
	case settings.SMTPURL != "":
		if s.mailer, err = mail.NewSMTP(settings.SMTPURL, settings.MailFrom); err != nil {
			return fmt.Errorf("ONCECART_SMTP_URL and ONCECART_MAIL_FROM: %w", err)
		}
	case s.settings.Demo:
		s.mailer = mail.Printer{Out: os.Stdout}
	}
	return nil
}
