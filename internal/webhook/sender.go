// Package webhook posts events, signed as Standard Webhooks lays down, to addresses that staff typed in.
package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"oncecart/models"
)

const (
	// Parallel is how many requests one webhook may have in flight.
	Parallel = 32
	timeout  = 15 * time.Second
	// replyBytes of an answer's body are read, and kept in the log if it is a failure.
	replyBytes = 500
)

// Sender posts events.
type Sender struct{ client *http.Client }

// NewSender reaches public addresses and the allowed networks. It judges each address as it connects, so a
// name that resolves differently the second time gains nothing. It uses no proxy, which would hide the address.
func NewSender(allowed []netip.Prefix) *Sender {
	dialer := &net.Dialer{Control: func(_, target string, _ syscall.RawConn) error {
		address, err := netip.ParseAddrPort(target)
		if err == nil && !permitted(address.Addr(), allowed) {
			return errors.New("the address is not public, and ONCECART_WEBHOOK_NETWORKS does not allow it")
		}
		return err
	}, Timeout: timeout}
	return &Sender{&http.Client{
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: dialer.DialContext, TLSHandshakeTimeout: timeout, MaxResponseHeaderBytes: 64 << 10,
			MaxIdleConnsPerHost: Parallel, IdleConnTimeout: 30 * time.Second,
		},
	}}
}

// Send posts an event once, and says how that went.
func (s *Sender) Send(ctx context.Context, hook *models.Webhook, event models.CloudEvent) models.WebhookAttempt {
	attempt := models.WebhookAttempt{At: time.Now().UTC()}
	err := s.post(ctx, hook, event, &attempt)
	attempt.DurationMs = int32(time.Since(attempt.At).Milliseconds())
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // without the URL
	}
	if err != nil {
		attempt.Error = new(strings.ToValidUTF8(strings.ReplaceAll(err.Error(), "\x00", ""), "")) // PostgreSQL stores neither
	}
	return attempt
}

func (s *Sender) post(ctx context.Context, hook *models.Webhook, event models.CloudEvent, attempt *models.WebhookAttempt) error {
	body := event.JSON()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(body))
	if err != nil {
		return err
	}
	signatures, err := sign(hook.Secrets(attempt.At), event.ID, attempt.At, body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", models.CloudEventMediaType)
	request.Header.Set("User-Agent", "Oncecart")
	request.Header.Set(standardwebhooks.HeaderWebhookID, event.ID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(attempt.At.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signatures)

	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	attempt.ResponseStatus = new(int32(response.StatusCode))
	reply, _ := io.ReadAll(io.LimitReader(response.Body, replyBytes)) // the status alone decides
	switch response.StatusCode / 100 {
	case 2:
		return nil
	case 3:
		return fmt.Errorf("HTTP %d: redirects are not followed", response.StatusCode)
	default:
		return fmt.Errorf("HTTP %d: %s", response.StatusCode, reply)
	}
}

func sign(secrets []string, id string, at time.Time, body []byte) (string, error) {
	signatures := make([]string, len(secrets))
	for i, secret := range secrets {
		signer, err := standardwebhooks.NewWebhook(secret)
		if err != nil {
			return "", err
		}
		if signatures[i], err = signer.Sign(id, at, body); err != nil {
			return "", err
		}
	}
	return strings.Join(signatures, " "), nil
}
