package shopifycsv

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"oncecart/models"
)

// File is a product CSV that was read without a problem.
type File struct {
	Products []*Product // in order of first appearance
	Notes    []string   // what was skipped or may surprise, each a line to show the user
	headings [columnCount]string
}

// Has reports whether the file has any of the columns. An update should leave
// a field alone unless the file has its column. Product.Status comes from
// ColumnStatus and ColumnPublished.
func (f *File) Has(columns ...Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return f.headings[c] != "" })
}

// HasOptions reports whether the file says which options its variants have.
func (f *File) HasOptions() bool { return f.Has(optionValueColumns[:]...) }

// Heading is the column's name as the file spells it, or its older one if the file lacks it.
func (f *File) Heading(column Column) string { return cmp.Or(f.headings[column], column.String()) }

// Read reads a whole product CSV, whose prices are in the given currency.
// If the content is at fault the error is an [*InvalidFileError]; any other
// error comes from r.
func Read(r io.Reader, currency models.Currency) (*File, error) {
	sheet, err := openSheet(r)
	if err != nil {
		return nil, err
	}
	p := &parser{sheet: sheet, numbers: newNumberReader(currency), byHandle: map[string]*partialProduct{}}
	p.readHeader()
	if err := p.readRows(); err != nil {
		return nil, err
	}
	for _, partial := range p.partials {
		p.file.Products = append(p.file.Products, p.finish(partial))
	}
	for _, guess := range p.numbers.unconfirmedGuesses() {
		p.failAt(guess.row, guess.column, "%s", p.numbers.explain(guess))
	}
	if len(p.invalid.Problems) > 0 {
		return nil, new(p.invalid)
	}
	p.file.Notes = p.notes()
	return new(p.file), nil // a copy, so that the parser can be freed
}

// parser holds the state of one Read.
type parser struct {
	sheet    *sheet
	numbers  *numberReader
	columnAt []Column // by position in the header
	cells    record   // of the current row
	partials []*partialProduct
	byHandle map[string]*partialProduct
	file     File
	invalid  InvalidFileError
	skipped  skipped
}

const unknownColumn Column = -1

func (p *parser) readHeader() {
	p.skipped.cellsAt = make([]int, len(p.sheet.header))
	for _, heading := range p.sheet.header {
		column, known := columnNamed(heading)
		switch {
		case !known:
			column = unknownColumn
		case p.file.Has(column):
			p.fail(column, "%s is the same column again; remove one of them", quote(heading))
			column = unknownColumn
		default:
			p.file.headings[column] = heading
		}
		p.columnAt = append(p.columnAt, column)
	}
}

func (p *parser) readRows() error {
	var filledRows, shortRows, lastRow, lastShortRow int
	for {
		cells, err := p.sheet.next()
		switch {
		case errors.Is(err, io.EOF):
			// Some programs leave out trailing blank cells, but not on the last row alone.
			if shortRows == 1 && lastShortRow == lastRow {
				p.failRow(lastRow, "has fewer cells than the header, so the file may be cut off; save it again or complete the row")
			}
			p.skipped.blankRows = p.sheet.row - p.sheet.headerRow - filledRows
			return nil
		case errors.Is(err, csv.ErrQuote), errors.Is(err, csv.ErrBareQuote):
			p.failRow(p.sheet.row, `has a stray or unclosed quotation mark; put the whole cell in quotes and double those inside it, as in "12"" pan"`)
			return new(p.invalid) // where later rows begin is no longer certain
		case err != nil:
			return err
		case !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }):
			continue
		}
		filledRows, lastRow = filledRows+1, p.sheet.row
		if len(cells) < len(p.columnAt) {
			shortRows, lastShortRow = shortRows+1, p.sheet.row
		}
		p.readRow(cells)
	}
}

func (p *parser) readRow(cells []string) {
	if len(cells) > len(p.columnAt) {
		p.failRow(p.sheet.row, fmt.Sprintf("has %d cells but the header has %d; put quotes around any value that contains %q, or remove the extra cells",
			len(cells), len(p.columnAt), p.sheet.csv.Comma))
		return
	}
	if slices.EqualFunc(cells, p.sheet.header, strings.EqualFold) {
		p.skipped.repeatedHeaders++
		return
	}
	clear(p.cells[:])
	for i, cell := range cells {
		if column := p.columnAt[i]; column != unknownColumn {
			p.cells[column] = cell
		} else if cell != "" {
			p.skipped.cellsAt[i]++
		}
	}
	if product := p.productOfRow(); product != nil {
		p.readProductCells(product)
		p.readImageCells(product)
		p.readVariantCells(product)
	}
}

// fail records a problem with a cell of the current row. Reading goes on, so
// that one run lists everything there is to fix.
func (p *parser) fail(column Column, format string, args ...any) {
	p.failAt(p.sheet.row, column, format, args...)
}

func (p *parser) failAt(row int, column Column, format string, args ...any) {
	p.invalid.Add(Problem{Row: row, Column: p.file.Heading(column), Message: fmt.Sprintf(format, args...)})
}

func (p *parser) failRow(row int, message string) {
	p.invalid.Add(Problem{Row: row, Message: message})
}
