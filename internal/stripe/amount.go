package stripe

import (
	"strings"

	"github.com/bojanz/currency"

	"oncecart/internal/payment"
)

// No payment method takes more than twelve digits.
const maxStripeAmount = 999_999_999_999

// stripeDigits is how many decimals Stripe's amounts carry. ISK and UGX lost
// theirs, but keep two in the API. HUF and TWD are special only in payouts.
// See https://docs.stripe.com/currencies.
func stripeDigits(code string) int {
	switch code {
	case "BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF":
		return 0
	case "BHD", "JOD", "KWD", "OMR", "TND":
		return 3
	}
	return 2
}

// unitRatio says that so many of our minor units equal so many of Stripe's.
// Both are 1, and known is false, for a code that ISO 4217 does not list.
func unitRatio(code string) (ours, stripes int64, known bool) {
	isoDigits, known := currency.GetDigits(code)
	if !known {
		return 1, 1, false
	}
	shift := stripeDigits(code) - int(isoDigits)
	return powerOfTen(max(-shift, 0)), powerOfTen(max(shift, 0)), true
}

func powerOfTen(exponent int) int64 {
	power := int64(1)
	for range exponent {
		power *= 10
	}
	return power
}

// toStripeAmount converts exactly, or refuses.
func toStripeAmount(amount int64, code string) (int64, error) {
	ours, stripes, known := unitRatio(code)
	switch {
	case !known:
		return 0, refuse(payment.CurrencyInvalid, "%q is not an ISO 4217 currency code", code)
	case amount <= 0:
		return 0, refuse(payment.AmountTooSmall, "the amount must be above zero")
	case amount/ours > maxStripeAmount/stripes:
		return 0, refuse(payment.AmountTooLarge, "Stripe takes amounts of at most twelve digits")
	case amount%ours != 0:
		return 0, refuse(payment.AmountInvalid, "Stripe takes %s only in multiples of %d minor units", code, ours)
	}
	return amount / ours * stripes, nil
}

// fromStripeAmount cannot refuse, since the money has already moved. A fraction
// of a minor unit, which Stripe no longer lets anyone charge, is dropped.
func fromStripeAmount(amount int64, stripeCode string) (minorUnits int64, code string) {
	code = strings.ToUpper(stripeCode)
	ours, stripes, _ := unitRatio(code)
	return amount / stripes * ours, code
}
