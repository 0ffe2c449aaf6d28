package db

import (
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/uptrace/bun/schema"
)

// column turns one field of many rows into an array parameter.
type column struct {
	index   []int
	sqlType string
	array   func(length int, field func(row int) reflect.Value) any
}

func columnOf(field *schema.Field) column {
	switch kind := field.IndirectType.Kind(); {
	case field.UserSQLType == "json" || field.UserSQLType == "jsonb":
		return newColumn(field, field.UserSQLType, func(v reflect.Value) []byte {
			text, err := json.Marshal(v.Interface())
			if err != nil {
				panic(err) // only a type that can never be marshalled does this
			}
			return text
		})
	case field.IndirectType == reflect.TypeFor[time.Time]():
		return newColumn(field, "timestamptz", func(v reflect.Value) pgtype.Timestamptz {
			instant, _ := reflect.TypeAssert[time.Time](v)
			return pgtype.Timestamptz{Time: instant, Valid: true}
		})
	case field.IndirectType == reflect.TypeFor[[]byte]():
		return newColumn(field, "bytea", reflect.Value.Bytes)
	case kind == reflect.Int64 || kind == reflect.Int32:
		return newColumn(field, "bigint", func(v reflect.Value) pgtype.Int8 { return pgtype.Int8{Int64: v.Int(), Valid: true} })
	case kind == reflect.String:
		return newColumn(field, "text", func(v reflect.Value) pgtype.Text { return pgtype.Text{String: v.String(), Valid: true} })
	case kind == reflect.Bool:
		return newColumn(field, "boolean", func(v reflect.Value) pgtype.Bool { return pgtype.Bool{Bool: v.Bool(), Valid: true} })
	default:
		panic(fmt.Sprintf("db: no array type for the column %s", field.Name))
	}
}

// newColumn leaves an element at its zero value, which pgx sends as NULL, where the field is nil.
func newColumn[E any](field *schema.Field, sqlType string, element func(reflect.Value) E) column {
	kind := field.StructField.Type.Kind()
	nullable := kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map
	return column{index: field.Index, sqlType: sqlType, array: func(length int, field func(int) reflect.Value) any {
		for nullable && length > 0 && field(length-1).IsNil() { // unnest pads a short array with NULLs
			length--
		}
		array := make(pgtype.FlatArray[E], length)
		for row := range array {
			if value := field(row); !nullable || !value.IsNil() {
				array[row] = element(reflect.Indirect(value))
			}
		}
		return array
	}}
}
