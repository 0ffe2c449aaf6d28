//go:debug x509usefallbackroots=1
package mail

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http/httptest"
	"net/mail"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"
)

const sender = "The Shop <shop@example.com>"

// trusted is a certificate for 127.0.0.1, and the only root that this process knows.
var trusted = sync.OnceValue(func() *tls.Config {
	source := httptest.NewTLSServer(nil)
	defer source.Close()
	roots := x509.NewCertPool()
	roots.AddCert(source.Certificate())
	x509.SetFallbackRoots(roots)
	return &tls.Config{Certificates: source.TLS.Certificates}
})

// relay is an SMTP server that wants a password and keeps the headers of what it is sent.
type relay struct {
	startTLS, implicitTLS bool
	recipientReply        int
	headers               chan mail.Header
}

func (r *relay) listen(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	r.headers = make(chan mail.Header, 1)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &visit{relay: r}, nil }))
	server.AllowInsecureAuth = true
	if r.startTLS {
		server.TLSConfig = trusted()
	}
	if r.implicitTLS {
		listener = tls.NewListener(listener, trusted())
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return listener.Addr().String()
}

func (r *relay) send(t *testing.T, scheme string, message Message) error {
	client, err := NewSMTP(scheme+"://user:p%40ss@"+r.listen(t), sender)
	require.NoError(t, err)
	return client.Send(t.Context(), message)
}

type visit struct {
	*relay
	signedIn bool
}

func (*visit) Reset()                   {}
func (*visit) Logout() error            { return nil }
func (*visit) AuthMechanisms() []string { return []string{sasl.Plain} }

func (v *visit) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		v.signedIn = user == "user" && password == "p@ss"
		return nil
	}), nil
}

func (v *visit) Mail(string, *smtp.MailOptions) error {
	if !v.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (v *visit) Rcpt(to string, _ *smtp.RcptOptions) error {
	if v.recipientReply != 0 {
		return &smtp.SMTPError{Code: v.recipientReply, Message: "no mail for " + to}
	}
	return nil
}

func (v *visit) Data(data io.Reader) error {
	message, err := mail.ReadMessage(data)
	if err == nil {
		v.headers <- message.Header
	}
	return err
}

func TestSendsOverBothKindsOfTLSAndKeepsTextOutOfHeaders(t *testing.T) {
	for scheme, server := range map[string]*relay{"smtp": {startTLS: true}, "smtps": {implicitTLS: true}} {
		require.NoError(t, server.send(t, scheme, Message{To: "buyer@example.com", Subject: "Hello\r\nBcc: other@example.com", ID: "order_1"}), scheme)

		header := <-server.headers
		require.Equal(t, "<order_1@example.com>", header.Get("Message-ID"))
		require.Empty(t, header.Get("Bcc"))
	}
}

func TestSendsNothingToAServerWithoutTLS(t *testing.T) {
	server := &relay{}
	require.ErrorContains(t, server.send(t, "smtp", Message{To: "buyer@example.com"}), "STARTTLS")
	require.Empty(t, server.headers)
}

func TestOnlyAPermanentRefusalIsARejection(t *testing.T) {
	for reply, permanent := range map[int]bool{451: false, 550: true} {
		err := (&relay{startTLS: true, recipientReply: reply}).send(t, "smtp", Message{To: "buyer@example.com"})

		require.Error(t, err)
		require.Equal(t, permanent, errors.Is(err, ErrRejected), err)
		require.NotContains(t, err.Error(), "buyer")
	}
}
