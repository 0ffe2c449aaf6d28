package models

import (
	"strings"

	"golang.org/x/text/language"
)

// Address is a postal address, as input and as stored.
type Address struct {
	Name        string  `json:"name"`
	Line1       string  `json:"line1"`
	Line2       *string `json:"line2,omitempty"`
	City        string  `json:"city"`
	Region      *string `json:"region,omitempty"`
	PostalCode  *string `json:"postalCode,omitempty"`
	CountryCode string  `json:"countryCode"`
	Phone       *string `json:"phone,omitempty"`
}

// Address checks an address, if one was given.
func (c Checker) Address(field string, a *Address) {
	if a == nil {
		return
	}
	c = c.In(field)
	c.Name("name", &a.Name)
	c.Name("line1", &a.Line1)
	c.Text("line2", a.Line2, MaxName)
	c.Name("city", &a.City)
	c.Text("region", a.Region, MaxName)
	c.Text("postalCode", a.PostalCode, MaxName)
	c.Country("countryCode", a.CountryCode)
	c.Text("phone", a.Phone, MaxName)
}

// Country wants a current ISO 3166-1 code in either case. "UK" is none, and would match no tax rate.
func (c Checker) Country(field, code string) {
	region, err := language.ParseRegion(code)
	if err != nil || !region.IsCountry() || !strings.EqualFold(region.Canonicalize().String(), code) {
		c.Fail(field, "must be a two-letter ISO 3166-1 country code, such as US or GB")
	}
}

// Normalized is the address as it is stored and matched. It keeps nil.
func (a *Address) Normalized() *Address {
	if a == nil {
		return nil
	}
	normalized := *a
	normalized.CountryCode = strings.ToUpper(a.CountryCode)
	return &normalized
}
