package db

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/uptrace/bun/schema"
)

// column turns one field of many rows into an array parameter. It writes PostgreSQL's binary format itself,
// because pgx boxes each element and a batch does this while it holds its locks.
type column struct {
	index    []int
	nullable bool
	element
}

// element is a type that a column can have.
type element struct {
	sqlType string
	oid     uint32
	append  func([]byte, reflect.Value) []byte
}

var (
	jsonElement   = element{"json", pgtype.JSONOID, appendJSON}
	jsonbElement  = element{"jsonb", pgtype.JSONBOID, func(b []byte, v reflect.Value) []byte { return appendJSON(append(b, jsonbVersion), v) }}
	timeElement   = element{"timestamptz", pgtype.TimestamptzOID, appendTime}
	bytesElement  = element{"bytea", pgtype.ByteaOID, func(b []byte, v reflect.Value) []byte { return append(b, v.Bytes()...) }}
	numberElement = element{"bigint", pgtype.Int8OID, func(b []byte, v reflect.Value) []byte { return binary.BigEndian.AppendUint64(b, uint64(v.Int())) }}
	textElement   = element{"text", pgtype.TextOID, func(b []byte, v reflect.Value) []byte { return append(b, v.String()...) }}
	boolElement   = element{"boolean", pgtype.BoolOID, appendBool}

	elements = []element{jsonElement, jsonbElement, timeElement, bytesElement, numberElement, textElement, boolElement}
)

const (
	jsonbVersion = 1
	nullLength   = math.MaxUint32
)

var postgresEpoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()

func columnOf(field *schema.Field) column {
	holder := field.StructField.Type.Kind()
	c := column{index: field.Index, nullable: holder == reflect.Pointer || holder == reflect.Slice || holder == reflect.Map}
	switch kind := field.IndirectType.Kind(); {
	case field.UserSQLType == "json":
		c.element = jsonElement
	case field.UserSQLType == "jsonb":
		c.element = jsonbElement
	case field.IndirectType == reflect.TypeFor[time.Time]():
		c.element = timeElement
	case field.IndirectType == reflect.TypeFor[[]byte]():
		c.element = bytesElement
	case kind == reflect.Int64 || kind == reflect.Int32:
		c.element = numberElement
	case kind == reflect.String:
		c.element = textElement
	case kind == reflect.Bool:
		c.element = boolElement
	default:
		panic(fmt.Sprintf("db: no array type for the column %s", field.Name))
	}
	return c
}

func appendJSON(b []byte, v reflect.Value) []byte {
	text, err := json.Marshal(v.Addr().Interface())
	if err != nil {
		panic(err) // only a type that can never be marshalled does this
	}
	return append(b, text...)
}

func appendTime(b []byte, v reflect.Value) []byte {
	instant, _ := reflect.TypeAssert[time.Time](v)
	return binary.BigEndian.AppendUint64(b, uint64(instant.UnixMicro()-postgresEpoch))
}

func appendBool(b []byte, v reflect.Value) []byte {
	if v.Bool() {
		return append(b, 1)
	}
	return append(b, 0)
}

// packedArray is an array as array_recv, in PostgreSQL's arrayfuncs.c, reads it.
type packedArray []byte

func (c column) pack(rows []reflect.Value) packedArray {
	isNull := func(row reflect.Value) bool { return c.nullable && row.FieldByIndex(c.index).IsNil() }
	for len(rows) > 0 && isNull(rows[len(rows)-1]) { // unnest pads a short array with NULLs
		rows = rows[:len(rows)-1]
	}
	array := make([]byte, 0, 64)
	// One dimension, a flag that is not used, the type, the length and the first index.
	for _, word := range []uint32{1, 0, c.oid, uint32(len(rows)), 1} {
		array = binary.BigEndian.AppendUint32(array, word)
	}
	for i, row := range rows {
		if array = binary.BigEndian.AppendUint32(array, nullLength); isNull(row) {
			continue
		}
		start := len(array)
		array = c.append(array, reflect.Indirect(row.FieldByIndex(c.index)))
		binary.BigEndian.PutUint32(array[start-4:], uint32(len(array)-start))
		if i == 0 { // the others are likely as long
			array = slices.Grow(array, min(len(array)-start+8, 512)*(len(rows)-1))
		}
	}
	return array
}

// acceptPackedArrays has a connection send a packedArray as it is.
func acceptPackedArrays(_ context.Context, conn *pgx.Conn) error {
	types := conn.TypeMap()
	for _, element := range elements {
		single, _ := types.TypeForOID(element.oid)
		array, _ := types.TypeForName("_" + single.Name)
		types.RegisterType(&pgtype.Type{Name: array.Name, OID: array.OID, Codec: packedCodec{array.Codec}})
	}
	return nil
}

type packedCodec struct{ pgtype.Codec }

func (c packedCodec) PlanEncode(types *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	if _, packed := value.(packedArray); packed && format == pgtype.BinaryFormatCode {
		return c
	}
	return c.Codec.PlanEncode(types, oid, format, value)
}

func (packedCodec) Encode(value any, buffer []byte) ([]byte, error) {
	array := value.(packedArray)
	if len(buffer)+len(array) > cap(buffer) { // append alone grows a large buffer by a quarter, so once for nearly every column
		buffer = slices.Grow(buffer, 2*len(buffer)+len(array))
	}
	return append(buffer, array...), nil
}
