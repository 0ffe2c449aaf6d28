package models

import (
	"strconv"
	"strings"
)

// ID is a global id, such as "order_42". Clients treat it as opaque.
type ID string

// Kind is the type of object that an ID names.
type Kind string

// Node is an object with a global id.
type Node interface{ GlobalID() ID }

// ID makes the global id of a row.
func (k Kind) ID(row int64) ID { return ID(string(k) + "_" + strconv.FormatInt(row, 10)) }

// Row is the row that id names. It is 0, which no row has, unless id is a well-formed one of this kind.
func (k Kind) Row(id ID) int64 {
	kind, digits := id.Split()
	row, err := strconv.ParseInt(digits, 10, 64)
	if kind != k || err != nil || digits[0] < '1' {
		return 0
	}
	return row
}

// Split parts an id into its kind and the rest.
func (id ID) Split() (Kind, string) {
	kind, rest, _ := strings.Cut(string(id), "_")
	return Kind(kind), rest
}
