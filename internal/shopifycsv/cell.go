package shopifycsv

import (
	"maps"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"oncecart/models"
)

func tooLong(text string, maxLength int) bool {
	return len(text) > maxLength && utf8.RuneCountInString(text) > maxLength
}

// isText reports whether a cell can be stored as text, and fails it if not.
func (p *parser) isText(column Column) bool {
	switch cell := p.cells[column]; {
	case !utf8.ValidString(cell):
		p.fail(column, `%s is not UTF-8 text; save the file as "CSV UTF-8"`, quote(cell))
	case strings.Contains(cell, "\x00"):
		p.fail(column, "%s contains a NUL byte; remove it", quote(cell))
	case isErrorValue(cell):
		p.fail(column, "%s is a spreadsheet's error value; correct the formula, or put an apostrophe before it", quote(cell))
	default:
		return true
	}
	return false
}

func (p *parser) text(column Column, maxLength int) string {
	return p.checkText(column, unescapeFormula(p.cells[column]), maxLength)
}

func (p *parser) checkText(column Column, text string, maxLength int) string {
	if p.isText(column) && tooLong(text, maxLength) {
		p.fail(column, "%s is longer than %d characters; shorten it", quote(text), maxLength)
	}
	return strings.Clone(text) // or it would keep its whole row in memory
}

func (p *parser) handle() string {
	handle := p.text(ColumnHandle, models.MaxName)
	switch {
	case handle == "":
		p.fail(ColumnHandle, `is blank; every row needs its product's handle, such as "blue-mug"`)
	case !models.IsHandle(handle):
		p.fail(ColumnHandle, `%s is not a valid handle; use letters, digits and hyphens, as in "blue-mug"`, quote(handle))
	}
	return models.NormalHandle(handle)
}

// code reads a SKU or a barcode, which spreadsheets mistake for numbers.
func (p *parser) code(column Column) string {
	if scientificNotation.MatchString(p.cells[column]) {
		p.fail(column, "%s %v", quote(p.cells[column]), errRounded)
	}
	return p.checkText(column, unescapeCode(p.cells[column]), models.MaxName)
}

func (p *parser) url(column Column) string {
	text := p.text(column, models.MaxLongText)
	if text != "" && !models.IsWebAddress(text) {
		p.fail(column, "%s is not a web address; write one that begins with https:// or http://", quote(text))
	}
	return text
}

// number reads a price in minor units, or a count. A blank cell is 0.
func (p *parser) number(column Column) int64 {
	if !p.filled(column) || !p.isText(column) {
		return 0
	}
	value, err := p.numbers.read(p.sheet.row, column, p.cells[column])
	if err != nil {
		p.fail(column, "%s %v", quote(p.cells[column]), err)
	}
	return value
}

// vocabulary is the words that a column allows.
type vocabulary[T any] struct {
	meanings map[string]T // by lower-case word
	advice   string
}

var (
	flags = vocabulary[bool]{map[string]bool{
		"true": true, "t": true, "yes": true, "y": true, "1": true,
		"false": false, "f": false, "no": false, "n": false, "0": false,
		// Spreadsheets translate TRUE and FALSE when they save.
		"wahr": true, "vrai": true, "verdadero": true, "verdadeiro": true, "vero": true, "waar": true,
		"falsch": false, "faux": false, "falso": false, "onwaar": false,
	}, "TRUE or FALSE"}
	policies = flagsAnd(map[string]bool{"continue": true, "deny": false}, "continue or deny")
	trackers = flagsAnd(map[string]bool{"shopify": true, "shipwire": true, "amazon_marketplace_web": true},
		"shopify to track stock, or leave it blank")
	// Shopify's unlisted products are hidden from the catalogue, so they must not come out active.
	statuses = vocabulary[models.ProductStatus]{map[string]models.ProductStatus{
		"active": models.ProductStatusActive, "draft": models.ProductStatusDraft, "archived": models.ProductStatusArchived, "unlisted": models.ProductStatusDraft,
	}, "active, draft or archived"}
)

func flagsAnd(meanings map[string]bool, advice string) vocabulary[bool] {
	maps.Copy(meanings, flags.meanings)
	return vocabulary[bool]{meanings, advice}
}

func choose[T any](p *parser, column Column, words vocabulary[T], ifBlank T) T {
	if !p.filled(column) {
		return ifBlank
	}
	meaning, known := words.meanings[strings.ToLower(width.Fold.String(p.cells[column]))]
	if !known {
		p.fail(column, "%s is not a known value; write %s", quote(p.cells[column]), words.advice)
	}
	return meaning
}
