package models

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	// MaxOptions is how many options a product can have.
	MaxOptions = 3
	// TitleOption tells apart variants that were given no options.
	TitleOption = "Title"
)

// SelectedOption is a variant's value for one option.
type SelectedOption struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func checkOptions(c Checker, options []SelectedOption) {
	if !c.Count("options", len(options), 0, MaxOptions) {
		return
	}
	for i, option := range options {
		c.In("options", i).label("name", &option.Name)
		c.In("options", i).label("value", &option.Value)
	}
	if len(distinct(options, func(o SelectedOption) string { return strings.ToLower(Tidy(o.Name)) })) < len(options) {
		c.Fail("options", "must not name an option twice")
	}
}

// SetOptions also names the variant after them. The placeholder of a product CSV counts as no option.
func (v *VariantRow) SetOptions(options []SelectedOption) {
	v.Options, v.Title = nil, DefaultVariantTitle
	for _, option := range options {
		v.Options = append(v.Options, SelectedOption{Name: Tidy(option.Name), Value: Tidy(option.Value)})
	}
	if len(v.Options) == 1 && strings.EqualFold(v.Options[0].Name, TitleOption) && strings.EqualFold(v.Options[0].Value, DefaultVariantTitle) {
		v.Options = nil
	} else if len(options) > 0 {
		v.Title = strings.Join(v.OptionValues(), " / ")
	}
}

// SetOptionValues is SetOptions from a name and a value for each.
func (v *VariantRow) SetOptionValues(names, values []string) {
	options := make([]SelectedOption, len(names))
	for i, name := range names {
		options[i] = SelectedOption{Name: name, Value: values[i]}
	}
	v.SetOptions(options)
}

// OptionValues are in the order of the options.
func (d *VariantDetails) OptionValues() (values []string) {
	for _, option := range d.Options {
		values = append(values, option.Value)
	}
	return values
}

// OptionNames are in the order of the options.
func (d *VariantDetails) OptionNames() (names []string) {
	for _, option := range d.Options {
		names = append(names, option.Name)
	}
	return names
}

// OptionKey is the same for two variants with the same values, whatever their case, kind of space or way of encoding accents.
func OptionKey(values []string) string {
	return norm.NFC.String(strings.ToLower(strings.Join(strings.Fields(strings.Join(values, "\x00")), " ")))
}

// Options lists each option with the values that the variants have for it.
func (p *Product) Options() (options []ProductOption) {
	for variant := range p.LiveVariants() {
		for i, option := range variant.Options {
			if i == len(options) {
				options = append(options, ProductOption{Name: option.Name})
			}
			options[i].Values = append(options[i].Values, option.Value)
		}
	}
	for i := range options {
		options[i].Values = distinct(options[i].Values, func(value string) string { return value })
	}
	return options
}

// SettleVariants follows any change to the variants. It names those that need a name, and refuses a set
// that a shopper could not choose from, blaming the input at the given path.
func (p *Product) SettleVariants(path ...any) error {
	live := slices.Collect(p.LiveVariants())
	switch {
	case len(live) == 0:
		return Refuse(ErrorCodeInvalidState, "A product keeps at least one variant. Archive the product instead.").At("archived")
	case len(live) > MaxVariants:
		return Refuse(ErrorCodeInvalidState, "A product can have at most %d variants.", MaxVariants)
	case len(live) > 1:
		nameUnnamed(live)
	}
	names, seen := live[0].OptionNames(), map[string]bool{}
	for _, variant := range live {
		key := OptionKey(variant.OptionValues())
		if !slices.Equal(variant.OptionNames(), names) {
			return Refuse(ErrorCodeInvalidInput, "A product's variants must all name the same options in the same order, not both %q and %q.",
				names, variant.OptionNames()).At(path...)
		} else if seen[key] {
			return Refuse(ErrorCodeInvalidInput, "The product already has a variant %q.", variant.Title).At(path...)
		}
		seen[key] = true
	}
	return nil
}

// nameUnnamed gives each variant without options a title of its own: its SKU, or else a number.
func nameUnnamed(variants []*VariantRow) {
	taken := map[string]bool{}
	for _, variant := range variants {
		if slices.ContainsFunc(variant.Options, func(o SelectedOption) bool { return o.Name != TitleOption }) {
			return // the product has real options, which every variant must be given
		}
		taken[OptionKey(variant.OptionValues())] = true
	}
	for i, variant := range variants {
		if len(variant.Options) > 0 {
			continue
		}
		title := Or(variant.SKU, "")
		for number := i + 1; title == "" || taken[OptionKey([]string{title})]; number++ {
			title = fmt.Sprint("Variant ", number)
		}
		taken[OptionKey([]string{title})] = true
		variant.SetOptions([]SelectedOption{{Name: TitleOption, Value: title}})
	}
}
