package shopifycsv

import (
	"cmp"
	"slices"
	"strings"

	"oncecart/models"
)

// finish makes the checks that need all of a product's rows.
func (p *parser) finish(product *partialProduct) *Product {
	product.Status = cmp.Or(product.Status, models.ProductStatusActive)
	if product.Status == models.ProductStatusActive && product.published == formatFlag(false) {
		product.Status = models.ProductStatusDraft
	}
	if product.Title == "" && p.file.Has(ColumnTitle) {
		p.failAt(product.Row, ColumnTitle, "no row of %s has a title; add one, or correct the handle", quote(product.Handle))
	}
	switch {
	case len(product.Variants) > models.MaxVariants:
		p.failAt(product.Variants[models.MaxVariants].Row, ColumnHandle, "%s has more than %d variants; split it into several products", quote(product.Handle), models.MaxVariants)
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

// isPlaceholderOption knows the option that Shopify gives a product with none.
func isPlaceholderOption(name, value string) bool {
	return (name == "" || strings.EqualFold(name, models.TitleOption)) &&
		(value == "" || strings.EqualFold(value, models.DefaultVariantTitle))
}

func (p *parser) checkVariantsDiffer(product *Product) {
	rowsByValues := map[string]int{}
	for _, variant := range product.Variants {
		key := models.OptionKey(variant.OptionValues)
		if !p.file.HasOptions() {
			key = variant.SKU
		}
		switch row, seen := rowsByValues[key]; {
		case !seen:
			rowsByValues[key] = variant.Row
		case !p.file.HasOptions() && key != "":
			p.failAt(variant.Row, ColumnSKU, "%s repeats the variant on row %d; remove one, or add the option columns", quote(key), row)
		case len(product.OptionNames) == 0 && key == "":
			p.failAt(variant.Row, ColumnOption1Value, "%s already has a variant on row %d; give both an option name and value, or remove one", quote(product.Handle), row)
		case key != "":
			p.failAt(variant.Row, ColumnOption1Value, "%s repeats the variant on row %d; change or remove one", quote(strings.Join(variant.OptionValues, " / ")), row)
		}
	}
}
