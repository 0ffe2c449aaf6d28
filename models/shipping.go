package models

import (
	"math"
	"slices"
	"strings"
)

// MaxShippingMethods bounds what every batch of orders reads.
const MaxShippingMethods = 250

const (
	maxCountries = 300
	gramsPerKg   = 1000
)

// KindShippingMethod is the kind of a shipping method's id.
const KindShippingMethod Kind = "shippingMethod"

// ShippingMethod is a way to ship orders.
type ShippingMethod struct {
	ID                int64 `bun:",pk,autoincrement"`
	Name              string
	CountryCodes      []string `bun:"type:jsonb"`
	Price, PricePerKg Money
	MaxWeightGrams    *int32
	FreeFrom          *Money
	Version           int32
	EventSequence     int64
}

// ShippingOption is a method with its price for one order.
type ShippingOption struct {
	Method *ShippingMethod
	Price  Money
}

// ShippingMethodPayload is the answer to a change of a method.
type ShippingMethodPayload struct {
	Payload
	ShippingMethod *ShippingMethod
}

// GlobalID implements Node.
func (s *ShippingMethod) GlobalID() ID { return KindShippingMethod.ID(s.ID) }

// priceFor is not ok if the method does not take the parcel.
func (s *ShippingMethod) priceFor(country string, grams int64, goods Money) (price Money, ok bool) {
	kilograms := Money((grams + gramsPerKg - 1) / gramsPerKg)
	switch {
	case len(s.CountryCodes) > 0 && !slices.Contains(s.CountryCodes, country),
		s.MaxWeightGrams != nil && grams > int64(*s.MaxWeightGrams),
		kilograms > 0 && s.PricePerKg > MaxMoney/kilograms:
		return 0, false
	case s.FreeFrom != nil && goods >= *s.FreeFrom:
		return 0, true
	default:
		return s.Price + s.PricePerKg*kilograms, true
	}
}

// Check implements Input.
func (in ShippingMethodInput) Check(c Checker) {
	c.Name("name", &in.Name)
	if c.Count("countryCodes", len(in.CountryCodes), 0, maxCountries) {
		for _, code := range in.CountryCodes {
			c.Country("countryCodes", code)
		}
	}
	c.Money("price", &in.Price)
	c.Money("pricePerKg", in.PricePerKg)
	c.Range("maxWeightGrams", in.MaxWeightGrams, 0, math.MaxInt32)
	c.Money("freeFrom", in.FreeFrom)
}

// Method is a new method with these terms.
func (in ShippingMethodInput) Method(currency Currency) *ShippingMethod {
	method := &ShippingMethod{
		Name: in.Name, CountryCodes: []string{}, Price: currency.Money(in.Price), PricePerKg: currency.Money(Or(in.PricePerKg, "0")),
		MaxWeightGrams: in.MaxWeightGrams, FreeFrom: currency.OptionalMoney(in.FreeFrom), Version: 1,
	}
	for _, code := range in.CountryCodes {
		method.CountryCodes = append(method.CountryCodes, strings.ToUpper(code))
	}
	return method
}

// Check implements Input.
func (in CreateShippingMethodInput) Check(c Checker) { in.Method.Check(c.In("method")) }

// Check implements Input.
func (in UpdateShippingMethodInput) Check(c Checker) { in.Method.Check(c.In("method")) }

// Check implements Input.
func (DeleteShippingMethodInput) Check(Checker) {}
