package models

import (
	"encoding/base64"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Page sizes.
const (
	DefaultPageSize = 20
	MaxPageSize     = 250
)

// Cursor is a place in a sorted list: the sort key and id of the last item seen. It stays valid
// whatever is added to the list or taken from it.
type Cursor struct {
	Key string
	ID  int64
}

// Page asks for the items of one list that follow a cursor.
type Page struct {
	// List names the list and its sort, so that another list's cursor is refused, not misread.
	List  string
	Size  int
	After Cursor // zero on the first page
}

// ParsePage reads a connection's arguments.
func ParsePage(list string, first *int32, after *string) (Page, error) {
	page := Page{List: list, Size: int(Or(first, DefaultPageSize))}
	if page.Size < 0 || page.Size > MaxPageSize {
		return page, Refuse(ErrorCodeInvalidInput, "first must be from 0 to %d.", MaxPageSize).At("first")
	}
	if Or(after, "") == "" {
		return page, nil
	}
	// Whatever is wrong with the text, the cursor that is read from it does not encode to it again.
	text, _ := base64.RawURLEncoding.DecodeString(*after)
	id, key, _ := strings.Cut(strings.TrimPrefix(string(text), list+" "), " ")
	row, _ := strconv.ParseInt(id, 10, 64)
	cursor := Cursor{Key: key, ID: row}
	if cursor.encode(list) != *after || row <= 0 || !utf8.ValidString(key) || strings.ContainsRune(key, 0) {
		return page, badCursor()
	}
	page.After = cursor
	return page, nil
}

func badCursor() Refusal {
	return Refuse(ErrorCodeInvalidInput, "after is not a cursor of this list in this order.").At("after")
}

// Limit is how many rows to read: one more than the page holds, to learn whether another follows.
func (p Page) Limit() int64 { return int64(p.Size) + 1 }

// Connection is a page as Relay clients read it.
type Connection[T any] struct {
	Nodes  []*T
	page   Page
	more   bool
	cursor func(*T) Cursor
}

// Edge is an item with its cursor.
type Edge[T any] struct {
	Cursor string
	Node   *T
}

// NewConnection makes a page of up to page.Limit() rows.
func NewConnection[T any](page Page, rows []*T, cursor func(*T) Cursor) *Connection[T] {
	return ConnectionOf(page, rows[:min(len(rows), page.Size)], len(rows) > page.Size, cursor)
}

// ConnectionOf makes a page of exactly these items.
func ConnectionOf[T any](page Page, nodes []*T, more bool, cursor func(*T) Cursor) *Connection[T] {
	return &Connection[T]{Nodes: nodes, page: page, more: more, cursor: cursor}
}

// Edges pairs each item with its cursor.
func (c *Connection[T]) Edges() []*Edge[T] {
	edges := make([]*Edge[T], len(c.Nodes))
	for i, node := range c.Nodes {
		edges[i] = &Edge[T]{Cursor: c.encode(node), Node: node}
	}
	return edges
}

// PageInfo says where the page stands in its list.
func (c *Connection[T]) PageInfo() *PageInfo {
	info := &PageInfo{HasNextPage: c.more, HasPreviousPage: c.page.After.ID != 0}
	if len(c.Nodes) > 0 {
		info.StartCursor, info.EndCursor = new(c.encode(c.Nodes[0])), new(c.encode(c.Nodes[len(c.Nodes)-1]))
	}
	return info
}

func (c *Connection[T]) encode(node *T) string { return c.cursor(node).encode(c.page.List) }

func (c Cursor) encode(list string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(list + " " + strconv.FormatInt(c.ID, 10) + " " + c.Key))
}
