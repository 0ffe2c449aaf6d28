package db

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// Failure is why a transaction failed, as far as that decides what to do next.
type Failure int

const (
	// Fault is bad data or a bug. Running the same work again would fail again.
	Fault Failure = iota
	// LockTimeout means that someone else holds a row.
	LockTimeout
	// Race is a deadlock, an optimistic conflict, or a unique index that another transaction reached first.
	Race
	// Unavailable means that the database is away, overloaded or read-only.
	Unavailable
)

// Classify reads an error from any statement. Codes are from appendix A of PostgreSQL's manual.
func Classify(err error) Failure {
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return Unavailable
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch code := failure.Code; {
		case code == "55P03":
			return LockTimeout
		case code == "40P01", code == "40001", code == "23505":
			return Race
		case code == "25P03", code == "25006", strings.HasPrefix(code, "08"), strings.HasPrefix(code, "53"), strings.HasPrefix(code, "57"):
			return Unavailable
		}
		return Fault
	}
	if _, ok := errors.AsType[net.Error](err); ok {
		return Unavailable
	}
	for _, lost := range []error{io.EOF, io.ErrUnexpectedEOF, driver.ErrBadConn, pgconn.ErrConnClosed, context.Canceled} {
		if errors.Is(err, lost) {
			return Unavailable
		}
	}
	return Fault
}
