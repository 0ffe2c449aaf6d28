package e2e

import (
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"
)

// letter is a mail as its recipient reads it.
type letter struct {
	subject, text string
	header        mail.Header
}

// postOffice is a real SMTP server that keeps what it is sent. Pass its env to newShop.
type postOffice struct {
	t   testing.TB
	env []string

	mu       sync.Mutex
	boxes    map[string]chan letter
	refusals map[string][]int
}

func newPostOffice(t testing.TB) *postOffice {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &postOffice{t: t, boxes: map[string]chan letter{}, refusals: map[string][]int{}, env: []string{
		"ONCECART_SMTP_URL=smtp://" + listener.Addr().String() + "?tls=off", "ONCECART_MAIL_FROM=The Shop <shop@example.com>",
	}}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &delivery{office: p}, nil }))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return p
}

// box holds an address's unread mail.
func (p *postOffice) box(to string) chan letter {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.boxes[to] == nil {
		p.boxes[to] = make(chan letter, 1000)
	}
	return p.boxes[to]
}

// next waits for an address's next mail.
func (p *postOffice) next(to string) letter {
	p.t.Helper()
	select {
	case letter := <-p.box(to):
		return letter
	case <-time.After(time.Minute):
		require.FailNow(p.t, "no mail came for "+to)
		return letter{}
	}
}

// refuse answers the next attempts to write to an address with these SMTP codes, one each.
func (p *postOffice) refuse(to string, codes ...int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refusals[to] = codes
}

type delivery struct {
	office *postOffice
	to     string
}

func (*delivery) Reset()                               {}
func (*delivery) Logout() error                        { return nil }
func (*delivery) Mail(string, *smtp.MailOptions) error { return nil }

func (d *delivery) Rcpt(to string, _ *smtp.RcptOptions) error {
	d.office.mu.Lock()
	defer d.office.mu.Unlock()
	if codes := d.office.refusals[to]; len(codes) > 0 {
		d.office.refusals[to] = codes[1:]
		return &smtp.SMTPError{Code: codes[0], Message: "no mail for " + to}
	}
	d.to = to
	return nil
}

func (d *delivery) Data(data io.Reader) error {
	message, err := mail.ReadMessage(data)
	if err != nil {
		return err
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	if err != nil {
		return err
	}
	text, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	d.office.box(d.to) <- letter{subject, strings.ReplaceAll(string(text), "\r\n", "\n"), message.Header}
	return err
}
