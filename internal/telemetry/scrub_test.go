package telemetry

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/uptrace/bun/dialect/pgdialect"
	"github.com/uptrace/bun/schema"
	"pgregory.net/rapid"
)

func TestScrub(t *testing.T) {
	for text, want := range map[string]string{
		`ERROR: invalid input syntax for type bigint: "Ann "A" Lee" (SQLSTATE 22P02)`: `ERROR: invalid input syntax for type bigint ? (SQLSTATE 22P02)`,
		"saving: ERROR: syntax error at or near \"Ann\nLee\" (SQLSTATE 42601)":        `saving: ERROR: syntax error at or near  ? (SQLSTATE 42601)`,
		`failed to encode args[0]: unable to encode "Ann" into binary format`:         `failed to encode args[0]: unable to encode ?`,
		`550 5.1.1 <ann.o'lee+x@mail.example.com>: no such user`:                      `550 5.1.1 <[email]>: no such user`,
		`rejected ann@example.com`:                                    `rejected [email]`,
		`Post "https://u:p@hooks.example.com:8443/T0/B0?key=1": EOF`:  `Post "https://hooks.example.com:8443": EOF`,
		`bad oncecart_staff_ABC, sk_live_1***2, eyJhbGc.eyJjaWQ.c2ln`: `bad [secret], [secret], [secret]`,
	} {
		assert.Equal(t, want, Scrub(text))
	}
	for _, text := range []string{
		`ERROR: duplicate key value violates unique constraint "orders_key" (SQLSTATE 23505)`,
		"/go/pkg/mod/github.com/jackc/pgx/v5@v5.13.0/conn.go:12 +0x1d",
	} {
		assert.Equal(t, text, Scrub(text))
	}
}

func TestRedactSQL(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT \"t1\".v2 -- it's\n FROM t1 WHERE id IN (1, -2, 3.5e3) AND a = $1 AND b = TRUE": `SELECT "t1".v2 FROM t1 WHERE id IN (?) AND a = $1 AND b = ?`,
		`SELECT E'a\'b', x /* don't */ FROM "it's" WHERE y = 'open`:                             `SELECT ?, x FROM "it's" WHERE y = ?`,
		`DO $body$ secret $body$`: `DO ?`,
	} {
		assert.Equal(t, want, RedactSQL(sql))
	}
}

func TestNothingThatBunWritesIntoSQLSurvives(t *testing.T) {
	bun := schema.NewQueryGen(pgdialect.New())
	pieces := rapid.SampledFrom([]string{"'", `"`, `\`, "--", "/*", "*/", "$$", "\n", "E", "é", "Ann", strings.Repeat("Ann ", 400)})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		sql := bun.FormatQuery("SELECT ?, ?, ?, ?, ?, ?", text, rapid.Int64Min(0).Draw(t, "number"),
			[]byte(text), map[string]string{"name": text}, pgdialect.Array([]string{text}), text)
		require.Regexp(t, `^SELECT \?,?( \.\.\.)?$`, RedactSQL(sql), sql)
	})
}

// The one allocation is the context that carries the trace id, which an answer's errors need in any case.
func TestRequestCostsOnlyItsContextWhileTracingIsOff(t *testing.T) {
	require.Equal(t, 1.0, testing.AllocsPerRun(100, func() {
		r := Begin(context.Background(), "trace", Sent{RequestID: "request"})
		RequestOf(r).NoteMutation("placeOrder", "OK", false)
		r.End("OK", false)
	}))
}
