package mail

import (
	"context"
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"strconv"
	"strings"

	gomail "github.com/wneessen/go-mail"
)

// errBadURL does not quote the URL, which may hold a password.
var errBadURL = errors.New("the server's URL must be smtp://user:password@host:587 (STARTTLS), " +
	"smtps://user:password@host:465 (TLS) or smtp://host:25?tls=off, with signs in the password percent-encoded")

type smtpSender struct {
	client *gomail.Client
	from   *mail.Address
}

// NewSMTP sends through the server at a URL, from an address such as "Shop <shop@example.com>".
// It connects anew for each mail.
func NewSMTP(serverURL, from string) (Sender, error) {
	server, err := url.Parse(serverURL)
	if err != nil {
		return nil, errBadURL
	}
	options, err := optionsOf(server)
	if err != nil {
		return nil, err
	}
	sender := &smtpSender{}
	if sender.client, err = gomail.NewClient(server.Hostname(), options...); err != nil {
		return nil, errBadURL
	}
	if sender.from, err = mail.ParseAddress(from); err != nil {
		return nil, fmt.Errorf(`the sender must be an address such as "Shop <shop@example.com>", not %q`, from)
	}
	return sender, nil
}

func optionsOf(server *url.URL) ([]gomail.Option, error) {
	// A failed RSET after a delivery would be reported as a failed delivery.
	options, port := []gomail.Option{gomail.WithoutRset()}, 587
	switch {
	case server.Scheme == "smtp" && server.RawQuery == "":
		options = append(options, gomail.WithTLSPolicy(gomail.TLSMandatory))
	case server.Scheme == "smtp" && server.RawQuery == "tls=off":
		options, port = append(options, gomail.WithTLSPolicy(gomail.NoTLS)), 25
	case server.Scheme == "smtps" && server.RawQuery == "":
		options, port = append(options, gomail.WithSSL()), 465
	default:
		return nil, errBadURL
	}
	if server.Port() != "" {
		port, _ = strconv.Atoi(server.Port()) // WithPort refuses one out of range
	}
	if server.User != nil {
		password, _ := server.User.Password()
		options = append(options, gomail.WithSMTPAuth(gomail.SMTPAuthAutoDiscover),
			gomail.WithUsername(server.User.Username()), gomail.WithPassword(password))
	}
	return append(options, gomail.WithPort(port)), nil
}

func (s *smtpSender) Send(ctx context.Context, message Message) error {
	letter := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if letter.To(message.To) != nil {
		return ErrRejected
	}
	letter.FromMailAddress(s.from)
	letter.Subject(message.Subject)
	letter.SetGenHeader("Auto-Submitted", "auto-generated")
	letter.SetBodyString(gomail.TypeTextPlain, message.Text)
	if message.ID != "" {
		letter.SetMessageIDWithValue(message.ID + s.from.Address[strings.LastIndexByte(s.from.Address, '@'):])
	}

	err := s.client.DialAndSendWithContext(ctx, letter)
	if letter.IsDelivered() { // whatever became of the goodbye
		return nil
	}
	// A SendError's own text names the recipient.
	failure, answered := errors.AsType[*gomail.SendError](err)
	switch {
	case !answered:
		return err
	case failure.Reason == gomail.ErrSMTPRcptTo && failure.ErrorCode() >= 500:
		return fmt.Errorf("%w: reply %d %s", ErrRejected, failure.ErrorCode(), failure.EnhancedStatusCode())
	default:
		return fmt.Errorf("%s: reply %d %s", failure.Reason, failure.ErrorCode(), failure.EnhancedStatusCode())
	}
}
