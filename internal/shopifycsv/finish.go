package shopifycsv

import (
	"cmp"
	"slices"
	"strings"
)

// Shopify gives a product with no options this placeholder option.
const (
	placeholderOptionName  = "Title"
	placeholderOptionValue = "Default Title"
)

// finish makes the checks that need all of a product's rows.
func (p *parser) finish(product *partialProduct) *Product {
	product.Status = cmp.Or(product.Status, Active)
	if product.Status == Active && product.published == formatFlag(false) {
		product.Status = Draft
	}
	if product.Title == "" && p.file.Has(ColumnTitle) {
		p.failAt(product.Row, ColumnTitle, "no row of %s has a title; add one, or correct the handle", quote(product.Handle))
	}
	switch {
	case len(product.Variants) > maxVariants:
		p.failAt(product.Variants[maxVariants].Row, ColumnHandle, "%s has more than %d variants; split it into several products", quote(product.Handle), maxVariants)
	case len(product.Variants) > 0:
		p.settleOptions(product)
		p.checkVariantsDiffer(product.Product)
	case p.file.Has(ColumnPrice):
		p.failAt(product.Row, ColumnPrice, "no row of %s has a price; add one", quote(product.Handle))
	}
	return product.Product
}

// settleOptions pairs option names with values, and drops the unused ones.
func (p *parser) settleOptions(product *partialProduct) {
	for i, name := range product.optionNames {
		if only := product.Variants[0].OptionValues; len(product.Variants) == 1 && isPlaceholderOption(name, only[i]) {
			name, only[i] = "", ""
		}
		for _, variant := range product.Variants {
			if value := variant.OptionValues[i]; name != "" && value == "" {
				p.failAt(variant.Row, optionValueColumns[i], "is blank; write this variant's %s", quote(name))
			} else if name == "" && value != "" {
				p.failAt(product.Row, optionNameColumns[i], `is blank, but row %d has the value %s; name the option, such as "Size"`, variant.Row, quote(value))
				break
			}
		}
		if name == "" {
			continue
		}
		if slices.ContainsFunc(product.OptionNames, func(other string) bool { return strings.EqualFold(other, name) }) {
			p.failAt(product.Row, optionNameColumns[i], "two options are named %s; rename one", quote(name))
		}
		product.OptionNames = append(product.OptionNames, name)
	}
	for i := range product.Variants {
		values := &product.Variants[i].OptionValues
		if *values = slices.DeleteFunc(*values, func(value string) bool { return value == "" }); len(*values) == 0 {
			*values = nil
		}
	}
}

func isPlaceholderOption(name, value string) bool {
	return (name == "" || strings.EqualFold(name, placeholderOptionName)) &&
		(value == "" || strings.EqualFold(value, placeholderOptionValue))
}

func (p *parser) checkVariantsDiffer(product *Product) {
	rowsByValues := map[string]int{}
	for _, variant := range product.Variants {
		key := strings.ToLower(strings.Join(variant.OptionValues, "\x00"))
		switch row, seen := rowsByValues[key]; {
		case !seen:
			rowsByValues[key] = variant.Row
		case len(product.OptionNames) == 0 && key == "":
			p.failAt(variant.Row, ColumnOption1Value, "%s already has a variant on row %d; give both an option name and value, or remove one", quote(product.Handle), row)
		case key != "":
			p.failAt(variant.Row, ColumnOption1Value, "%s repeats the variant on row %d; change or remove one", quote(strings.Join(variant.OptionValues, " / ")), row)
		}
	}
}
