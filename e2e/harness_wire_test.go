package e2e

import (
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/stretchr/testify/require"

	"oncecart/internal/localdb/localdbtest"
)

// verdict is what a wiretap does with a statement.
type verdict int

const (
	pass      verdict = iota
	cutBefore         // the statement never arrives
	cutAfter          // it runs, and its answer never arrives
)

// wiretap sits between a server and PostgreSQL, and sees each statement before it runs.
type wiretap struct {
	judge atomic.Pointer[func(sql, transaction string) verdict]
}

// startTapped adds a server whose statements pass through a wiretap.
func (s *shop) startTapped(env ...string) (*server, *wiretap) {
	tap := &wiretap{}
	tap.off()
	proxy, err := localdbtest.NewProxy(s.databaseURL, tap.relay)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = proxy.Close() })
	return s.start(append(env, "DATABASE_URL="+proxy.URL)...), tap
}

// on sets what happens to statements from now on. judge also gets those of the transaction so far,
// and may block, which holds the statement back.
func (w *wiretap) on(judge func(sql, transaction string) verdict) { w.judge.Store(&judge) }

func (w *wiretap) off() { w.on(func(string, string) verdict { return pass }) }

// during lists the statements that mention one of the tables while work runs.
func (w *wiretap) during(work func(), tables ...string) (statements []string) {
	var mu sync.Mutex
	w.on(func(sql, _ string) verdict {
		mu.Lock()
		defer mu.Unlock()
		for _, table := range tables {
			if strings.Contains(sql, table) {
				statements = append(statements, sql)
				break
			}
		}
		return pass
	})
	work()
	w.off()
	mu.Lock()
	defer mu.Unlock()
	return statements
}

// atCommitOf judges the COMMIT of each transaction that ran a statement with this text in it.
func (w *wiretap) atCommitOf(text string, judge func() verdict) {
	w.on(func(sql, transaction string) verdict {
		if sql == "COMMIT" && strings.Contains(transaction, text) {
			return judge()
		}
		return pass
	})
}

// stall holds back the statements with this text in them until release is called.
func (w *wiretap) stall(t *testing.T, text string) (awaitStall, release func()) {
	return w.stallIf(t, func(sql, _ string) bool { return strings.Contains(sql, text) })
}

// stallCommitOf is stall for the COMMIT of each transaction that ran such a statement.
func (w *wiretap) stallCommitOf(t *testing.T, text string) (awaitStall, release func()) {
	return w.stallIf(t, func(sql, transaction string) bool { return sql == "COMMIT" && strings.Contains(transaction, text) })
}

func (w *wiretap) stallIf(t *testing.T, chosen func(sql, transaction string) bool) (awaitStall, release func()) {
	reached, released := make(chan struct{}), make(chan struct{})
	reach := sync.OnceFunc(func() { close(reached) })
	w.on(func(sql, transaction string) verdict {
		if chosen(sql, transaction) {
			reach()
			<-released
		}
		return pass
	})
	release = sync.OnceFunc(func() { close(released) })
	t.Cleanup(release)
	return func() {
		t.Helper()
		select {
		case <-reached:
		case <-time.After(time.Minute):
			t.Fatal("the statement to stall never came")
		}
	}, release
}

func (w *wiretap) relay(server, database net.Conn) {
	defer server.Close()
	defer database.Close()
	var muted atomic.Bool
	go func() {
		defer server.Close()
		_, _ = io.Copy(writerFunc(func(reply []byte) (int, error) {
			if muted.Load() {
				return 0, io.ErrClosedPipe
			}
			return server.Write(reply)
		}), database)
	}()

	frames := pgproto3.NewFrontend(nil, database)
	messages := pgproto3.NewBackend(server, nil)
	startup, err := messages.ReceiveStartupMessage()
	if err != nil {
		return
	}
	frames.Send(startup)
	_ = messages.SetAuthType(pgproto3.AuthTypeSASL)
	prepared, transaction := map[string]string{}, ""
	for frames.Flush() == nil {
		message, err := messages.Receive()
		if err != nil {
			return
		}
		sql := ""
		switch message := message.(type) {
		case *pgproto3.SASLInitialResponse:
			_ = messages.SetAuthType(pgproto3.AuthTypeSASLContinue)
		case *pgproto3.Parse:
			prepared[message.Name] = message.Query
		case *pgproto3.Bind:
			sql = prepared[message.PreparedStatement]
		case *pgproto3.Query:
			sql = message.String
		}
		if sql != "" {
			if strings.HasPrefix(sql, "BEGIN") {
				transaction = ""
			}
			transaction += "\n" + sql
			switch (*w.judge.Load())(sql, transaction) {
			case cutBefore:
				return
			case cutAfter:
				muted.Store(true)
			}
		}
		frames.Send(message)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }
