package db

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/uptrace/bun/schema"
)

// These statements move any number of rows of a Bun model in one prepared statement. Each is built
// once, as a package variable. A nullable column needs a pointer, slice or map field.

// Select reads rows of T.
type Select[T any] struct {
	sql    string
	fields []*schema.Field
}

// NewSelect builds a query for T's columns from the rest of its text: "FROM orders WHERE id = ANY($1)".
func NewSelect[T any](from string) Select[T] {
	fields := tableOf[T]().Fields
	return Select[T]{fields: fields, sql: "SELECT " + list(fields, sqlName) + " " + from}
}

// Queue hands each row to use at the next flush.
func (s Select[T]) Queue(tx *Tx, use func(*T), args ...any) {
	tx.Queue(s.sql, args...).Query(func(rows pgx.Rows) error { return s.scan(rows, use) })
}

// All runs the query outside any transaction.
func (s Select[T]) All(ctx context.Context, db *DB, args ...any) (all []*T, _ error) {
	rows, err := db.Pool.Query(ctx, s.sql, append([]any{db.route.fixedMode()}, args...)...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	err = s.scan(rows, func(row *T) { all = append(all, row) })
	return all, err
}

func (s Select[T]) scan(rows pgx.Rows, use func(*T)) error {
	targets := make([]any, len(s.fields))
	for rows.Next() {
		row := new(T)
		for i, field := range s.fields {
			targets[i] = reflect.ValueOf(row).Elem().FieldByIndex(field.Index).Addr().Interface()
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		use(row)
	}
	return rows.Err()
}

// Write inserts or updates rows of T, with an array for each column.
type Write[T any] struct {
	sql     string
	columns []column
}

// NewInsert builds an insert of T's columns, bar an autoincrement key.
func NewInsert[T any]() Write[T] {
	table := tableOf[T]()
	fields := slices.DeleteFunc(slices.Clone(table.Fields), func(f *schema.Field) bool { return f.AutoIncrement })
	columns, arrays := arraysOf(fields)
	return Write[T]{columns: columns,
		sql: fmt.Sprintf("INSERT INTO %s (%s) SELECT %s", table.SQLName, list(fields, sqlName), arrays)}
}

// NewUpdate builds an update of the named columns by primary key. Lock the rows first: it takes them in any order.
func NewUpdate[T any](names ...string) Write[T] {
	table := tableOf[T]()
	changed := make([]*schema.Field, len(names))
	for i, name := range names {
		changed[i] = table.FieldMap[name]
	}
	fields := slices.Concat(table.PKs, changed)
	columns, arrays := arraysOf(fields)
	of := func(alias string) func(*schema.Field) string {
		return func(f *schema.Field) string { return alias + "." + sqlName(f) }
	}
	return Write[T]{columns: columns, sql: fmt.Sprintf("UPDATE %s AS stored SET (%s) = ROW(%s) FROM (SELECT %s) AS given (%s) WHERE (%s) = (%s)",
		table.SQLName, list(changed, sqlName), list(changed, of("given")), arrays, list(fields, sqlName),
		list(table.PKs, of("stored")), list(table.PKs, of("given")))}
}

// OnConflict is the insert with that clause: "(id) DO NOTHING".
func (w Write[T]) OnConflict(clause string) Write[T] {
	w.sql += " ON CONFLICT " + clause
	return w
}

// Queue writes the rows, as they are now, at the next flush.
func (w Write[T]) Queue(tx *Tx, rows ...*T) {
	if len(rows) == 0 {
		return
	}
	structs, arrays := make([]reflect.Value, len(rows)), make([]any, len(w.columns))
	for i, row := range rows {
		structs[i] = reflect.ValueOf(row).Elem()
	}
	for i, column := range w.columns {
		arrays[i] = column.pack(structs)
	}
	tx.Queue(w.sql, arrays...)
}

// arraysOf lists the unnest calls in a select list, where they stream; in FROM each would be stored first.
func arraysOf(fields []*schema.Field) ([]column, string) {
	columns := make([]column, len(fields))
	arrays := make([]string, len(fields))
	for i, field := range fields {
		columns[i] = columnOf(field)
		arrays[i] = fmt.Sprintf("unnest($%d::%s[])", i+1, columns[i].sqlType)
	}
	return columns, strings.Join(arrays, ", ")
}

func tableOf[T any]() *schema.Table { return dialect.Tables().Get(reflect.TypeFor[T]()) }

func sqlName(field *schema.Field) string { return string(field.SQLName) }

func list(fields []*schema.Field, text func(*schema.Field) string) string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = text(field)
	}
	return strings.Join(texts, ", ")
}
