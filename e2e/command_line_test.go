package e2e

import (
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommandLineSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	const secret = "hunter2hunter2"
	// Should a case get further than it ought to, it finds no database.
	base := []string{"ONCECART_ADDR=127.0.0.1:0", "DATABASE_URL=" + databaseURL("missing"), "ONCECART_ADMIN_TOKEN=" + strings.Repeat(secret, 3)}

	for _, want := range []struct {
		args, env string
		exit      int
		says      string
	}{
		{"--help", "", 0, "Usage: oncecart"},
		{"serve --help", "", 0, "$ONCECART_ADDR"},
		{"--version", "", 0, "oncecart "},
		{"schema", "", 0, "type Subscription {"},
		{"", "", 2, "oncecart --help"},
		{"srve", "", 2, `did you mean "serve"`},
		{"serve --nonsense", "", 2, "--nonsense"},
		{"serve", "ONCECART_RATE_LIMIT=maybe", 2, "rate-limit"},
		{"serve", "ONCECART_DRAIN_DELAY=soon", 2, "ONCECART_DRAIN_DELAY"},
		{"serve", "ONCECART_MAX_WRITES=0", 2, "ONCECART_MAX_WRITES"},
		{"serve", "ONCECART_CORS_ORIGINS=shop.example", 2, "is not an origin"},
		{"serve", "ONCECART_TRUSTED_PROXIES=10.0.0.0/8,proxy", 2, `"proxy" is not an address`},
		{"serve", "ONCECART_STOREFRONT_SECRET=" + secret, 2, "at least 16 characters"},
		{"serve", "ONCECART_ADDR=" + taken.Addr().String(), 1, "ONCECART_ADDR"},
		{"serve", "DATABASE_URL=postgres://shop:" + secret + "@127.0.0.1:port/shop", 1, "DATABASE_URL"},
		{"audit", "", 1, `"missing" does not exist`},
	} {
		var stdout, stderr strings.Builder
		process := command(slices.Concat(base, strings.Fields(want.env)), strings.Fields(want.args)...)
		process.Stdout, process.Stderr = &stdout, &stderr
		_ = process.Run() // the exit code is what counts

		said, other := stdout.String(), stderr.String()
		if want.exit != 0 {
			said, other = other, said
		}
		assert.Equal(t, want.exit, process.ProcessState.ExitCode(), want)
		assert.Contains(t, said, want.says)
		assert.NotContains(t, said, secret)
		assert.Empty(t, other, want)
	}
}
