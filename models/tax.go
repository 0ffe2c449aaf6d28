package models

import (
	"cmp"
	"strings"
)

// KindTaxRate is the kind of a tax rate's id.
const KindTaxRate Kind = "taxRate"

// Place is where a tax applies. An empty Area is the rest of the country, and an empty Country the rest of the world.
type Place struct{ Country, Area string }

func newPlace(country string, region *string) Place {
	return Place{strings.ToUpper(country), strings.ToUpper(strings.TrimSpace(Or(region, "")))}
}

// Place is where the purchase is taxed.
func (p *Purchase) Place() Place {
	if address := cmp.Or(p.ShippingAddress, p.BillingAddress); address != nil {
		return newPlace(address.CountryCode, address.Region)
	}
	return Place{}
}

// Widening lists the places whose rate can apply here, the narrowest first.
func (p Place) Widening() [3]Place { return [3]Place{p, {Country: p.Country}, {}} }

// TaxRate is the tax on orders to one place.
type TaxRate struct {
	ID int64 `bun:",pk,autoincrement"`
	Place
	Share                               Share
	IncludedInPrices, AppliesToShipping bool
}

// The API's containers of tax rates.
type (
	TaxRateConnection = Connection[TaxRate]
	TaxRateEdge       = Edge[TaxRate]
	TaxRatePayload    struct {
		Payload
		TaxRate *TaxRate
	}
)

// GlobalID implements Node.
func (t *TaxRate) GlobalID() ID { return KindTaxRate.ID(t.ID) }

// CountryCode is nil for the rest of the world.
func (t *TaxRate) CountryCode() *string { return unlessEmpty(t.Country) }

// Region is nil for the rest of the country.
func (t *TaxRate) Region() *string { return unlessEmpty(t.Area) }

// Percent is the rate as the API writes it.
func (t *TaxRate) Percent() Decimal { return t.Share.Percent() }

func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// levy is the tax on a price, and the price with that tax.
func (t *TaxRate) levy(price Money) (tax, gross Money) {
	if t.IncludedInPrices {
		return Prorate(price, t.Share, wholeShare+t.Share), price
	}
	tax = Prorate(price, t.Share, wholeShare)
	return tax, price + tax
}

var untaxed = &TaxRate{}

func (m *Market) taxRate(place Place) *TaxRate {
	for _, candidate := range place.Widening() {
		if rate := m.TaxRates[candidate]; rate != nil {
			return rate
		}
	}
	return untaxed
}

// Check implements Input.
func (in SetTaxRateInput) Check(c Checker) {
	if in.CountryCode != nil {
		c.Country("countryCode", *in.CountryCode)
	} else if in.Region != nil {
		c.Fail("countryCode", "is needed with a region")
	}
	c.Name("region", in.Region)
	c.Percent("percent", &in.Percent)
}

// Rate is the rate to store.
func (in SetTaxRateInput) Rate() *TaxRate {
	return &TaxRate{
		Place: newPlace(Or(in.CountryCode, ""), in.Region), Share: ShareOf(in.Percent),
		IncludedInPrices: Or(in.IncludedInPrices, false), AppliesToShipping: Or(in.AppliesToShipping, true),
	}
}

// Check implements Input.
func (DeleteTaxRateInput) Check(Checker) {}
