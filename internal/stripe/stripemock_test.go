package stripe_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/stripe/stripetest"
)

// stripe-mock checks each request against Stripe's OpenAPI description. It keeps
// no state, so its answers show only that we can read their shapes.
func TestRequestsFitStripesSpecification(t *testing.T) {
	if testing.Short() {
		t.Skip("builds and runs stripe-mock")
	}
	t.Parallel()
	baseURL := startStripeMock(t)
	client := newClient(t, baseURL)

	started, err := client.Start(t.Context(), thirtyDollars())
	require.NoError(t, err)
	require.NotEmpty(t, started.ClientSecret)

	_, err = client.Lookup(t.Context(), started.Reference)
	require.NoError(t, err)
	_, err = client.Cancel(t.Context(), started.Reference)
	require.NoError(t, err)

	refundReq := refundOf(started.Reference, 10_00)
	refund, err := client.Refund(t.Context(), refundReq)
	require.NoError(t, err)
	require.Equal(t, refundReq.Amount, refund.Amount)

	refunds, err := client.Refunds(t.Context(), started.Reference)
	require.NoError(t, err)
	require.NotEmpty(t, refunds)
	disputes, err := client.Disputes(t.Context(), started.Reference)
	require.NoError(t, err)
	require.NotEmpty(t, disputes)

	// All of that would prove nothing if the mock took anything.
	misspelt, err := http.NewRequestWithContext(t.Context(), http.MethodGet, baseURL+"/v1/refunds?intent=pi_1", nil)
	require.NoError(t, err)
	misspelt.Header.Set("Authorization", "Bearer "+stripetest.APIKey)
	response, err := http.DefaultClient.Do(misspelt)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	require.Equal(t, http.StatusBadRequest, response.StatusCode)
}

func startStripeMock(t *testing.T) (baseURL string) {
	t.Helper()
	// -n builds the tool and prints its path, so the process we stop is the mock itself.
	build := exec.CommandContext(t.Context(), "go", "tool", "-n", "stripe-mock")
	build.Dir, build.Stderr = "../../tools/stripe-mock", os.Stderr
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as in CI's other builds, whose cache it then shares
	binary, err := build.Output()
	require.NoError(t, err)

	// Given no HTTPS address, it would take a fixed port on every interface.
	mock := exec.CommandContext(t.Context(), strings.TrimSpace(string(binary)), "-http-addr", "127.0.0.1:0", "-https-addr", "127.0.0.1:0")
	mock.Env = []string{} // it would also read PORT
	output, err := mock.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, mock.Start())
	t.Cleanup(func() { _ = mock.Wait() }) // killed by the test's context

	lines := bufio.NewScanner(output)
	for lines.Scan() {
		if address, ok := strings.CutPrefix(lines.Text(), "Listening for HTTP at address: "); ok {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return "http://" + address
		}
	}
	t.Fatal("stripe-mock ended without listening")
	return ""
}
