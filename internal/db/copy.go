package db

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/uptrace/bun/schema"
)

var copyEscapes = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

// Copy writes rows of a Bun model to a table by COPY, keys included, after the statements that are queued.
// It uses the text format, in which a string can fill a column of any type.
func Copy[T any](ctx context.Context, tx *Tx, table string, rows []*T) error {
	if err := tx.Flush(ctx); err != nil || len(rows) == 0 {
		return err
	}
	fields := tableOf[T]().Fields
	var text bytes.Buffer
	for _, row := range rows {
		for _, field := range fields {
			if err := writeCell(&text, field, reflect.ValueOf(row).Elem().FieldByIndex(field.Index)); err != nil {
				return err
			}
			text.WriteByte('\t')
		}
		text.Bytes()[text.Len()-1] = '\n'
	}
	return tx.withConn(func(conn *pgx.Conn) error {
		_, err := conn.PgConn().CopyFrom(ctx, &text, fmt.Sprintf("COPY %s (%s) FROM STDIN", table, list(fields, sqlName)))
		return err
	})
}

func writeCell(text *bytes.Buffer, field *schema.Field, value reflect.Value) error {
	if (value.Kind() == reflect.Pointer || value.Kind() == reflect.Slice) && value.IsNil() {
		text.WriteString(`\N`)
		return nil
	}
	switch value = reflect.Indirect(value); {
	case field.UserSQLType == "jsonb":
		encoded, err := json.Marshal(value.Interface())
		text.WriteString(copyEscapes.Replace(string(encoded)))
		return err
	case value.Kind() == reflect.String:
		text.WriteString(copyEscapes.Replace(value.String()))
	case value.Kind() == reflect.Bool:
		text.Write(strconv.AppendBool(text.AvailableBuffer(), value.Bool()))
	case value.CanInt():
		text.Write(strconv.AppendInt(text.AvailableBuffer(), value.Int(), 10))
	default:
		instant, ok := reflect.TypeAssert[time.Time](value)
		if !ok {
			return fmt.Errorf("db: cannot copy the column %s", field.Name)
		}
		text.Write(instant.UTC().AppendFormat(text.AvailableBuffer(), time.RFC3339Nano))
	}
	return nil
}

// Columns lists a model's columns, bar its key and those named, for a statement that sets them all.
func Columns[T any](except ...string) string {
	return list(slices.DeleteFunc(slices.Clone(tableOf[T]().DataFields), func(f *schema.Field) bool { return slices.Contains(except, f.Name) }), sqlName)
}
