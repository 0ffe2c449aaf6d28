package shopifycsv

import "fmt"

// skipped counts what a file holds that its products do not show.
type skipped struct {
	blankRows           int
	repeatedHeaders     int
	repeatedImages      int
	altTextsWithNoImage int
	untrackedQuantities int
	cellsAt             []int // filled cells of unknown columns, by position in the header
}

func (p *parser) notes() []string {
	var notes []string
	note := func(what string, count int) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d", what, count))
		}
	}
	if len(p.file.Products) == 0 {
		notes = append(notes, "the file has a header but no products")
	}
	note("rows skipped above the header", p.sheet.headerRow-1)
	note("blank rows skipped", p.skipped.blankRows)
	note("repeated header rows skipped", p.skipped.repeatedHeaders)
	note("repeated images skipped", p.skipped.repeatedImages)
	note("alt texts skipped for lack of an image", p.skipped.altTextsWithNoImage)
	note(`variants with a quantity but no inventory tracker (write "shopify" there to track stock)`, p.skipped.untrackedQuantities)
	for i, heading := range p.sheet.header {
		name := quote(heading)
		if heading == "" {
			name = fmt.Sprintf("%d (no heading)", i+1)
		}
		note("values skipped in unsupported column "+name, p.skipped.cellsAt[i])
	}
	return notes
}
