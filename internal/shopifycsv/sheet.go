package shopifycsv

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"oncecart/models"
)

// headerSearchBytes leaves room for any title above the header.
const headerSearchBytes = 64 << 10

// sheet yields a file's rows, numbered as a spreadsheet shows them.
type sheet struct {
	csv       *csv.Reader
	header    []string
	headerRow int
	row       int // of the latest record
	lastLine  int // on which that record ended: a cell may span lines
}

// openSheet reads up to and including the header. The delimiter is the one
// under which a header appears.
func openSheet(r io.Reader) (*sheet, error) {
	buffered := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), headerSearchBytes)
	head, err := buffered.Peek(headerSearchBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	for _, delimiter := range ",;\t|" {
		if newSheet(bytes.NewReader(head), head, delimiter).findHeader() == nil {
			s := newSheet(buffered, head, delimiter)
			return s, s.findHeader()
		}
	}
	switch {
	case len(bytes.TrimSpace(head)) == 0:
		return nil, invalidFile("the file is empty")
	case bytes.IndexByte(head, 0) >= 0:
		return nil, invalidFile(`the file is not UTF-8 text, and may be a workbook or an archive; save it as "CSV UTF-8"`)
	}
	return nil, invalidFile(`found no header row; it needs "Handle" or "URL handle" and another of Shopify's product columns, such as "Title"`)
}

func newSheet(text io.Reader, head []byte, delimiter rune) *sheet {
	if end := bytes.IndexAny(head, "\r\n"); end >= 0 && head[end] == '\r' && !bytes.HasPrefix(head[end+1:], []byte("\n")) {
		text = macLineEnds{text}
	}
	s := &sheet{csv: csv.NewReader(text)}
	s.csv.Comma = delimiter
	s.csv.FieldsPerRecord = -1
	s.csv.ReuseRecord = true
	s.csv.TrimLeadingSpace = delimiter != '\t' // it would swallow empty cells between tabs
	if bytes.HasPrefix(bytes.ToLower(bytes.TrimPrefix(head, []byte(`"`))), []byte("sep=")) {
		s.row-- // Excel hides this line
	}
	return s
}

func (s *sheet) findHeader() error {
	// A title may use quotes freely. Below it, a stray one could swallow rows unnoticed.
	s.csv.LazyQuotes = true
	for {
		cells, err := s.next()
		if err != nil {
			return err
		}
		if isHeader(cells) {
			s.header, s.headerRow = slices.Clone(cells), s.row
			s.csv.LazyQuotes = false
			return nil
		}
	}
}

func isHeader(cells []string) bool {
	var columns []Column
	for _, cell := range cells {
		if column, known := columnNamed(cell); known && !strings.Contains(cell, "\x00") {
			columns = append(columns, column)
		}
	}
	return len(columns) > 1 && slices.Contains(columns, ColumnHandle)
}

// next returns the trimmed cells of the next row, in a slice that it reuses.
// It passes over empty lines, but counts them as rows.
func (s *sheet) next() ([]string, error) {
	cells, err := s.csv.Read()
	if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
		s.row += malformed.StartLine - s.lastLine
		s.lastLine = malformed.Line
	}
	if err != nil {
		return nil, err
	}
	firstLine, _ := s.csv.FieldPos(0)
	lastCellLine, _ := s.csv.FieldPos(len(cells) - 1)
	s.row += firstLine - s.lastLine
	s.lastLine = lastCellLine + strings.Count(cells[len(cells)-1], "\n")
	for i, cell := range cells {
		cells[i] = models.Trim(cell)
	}
	return cells, nil
}

// macLineEnds reads Excel's "CSV (Macintosh)", whose lines end in a bare CR.
type macLineEnds struct{ io.Reader }

func (m macLineEnds) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	for i, b := range p[:n] {
		if b == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
