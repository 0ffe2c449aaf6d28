package models

import "time"

// PaymentTerms are the ways in which buyers may pay, the default first.
type PaymentTerms struct {
	Offers []PaymentOffer
	// Window applies in a shop with no offers, whose staff record every payment.
	Window time.Duration
}

// PaymentOffer is a method, and how long an order waits for its money.
type PaymentOffer struct {
	Method PaymentMethod
	Window time.Duration
}

// Choose finds the wanted method, or the default. The method is nil in a shop with no offers.
func (t PaymentTerms) Choose(wanted *PaymentMethod) (*PaymentMethod, time.Duration, error) {
	for _, offer := range t.Offers {
		if wanted == nil || *wanted == offer.Method {
			return &offer.Method, offer.Window, nil
		}
	}
	if wanted != nil {
		return nil, 0, Refuse(ErrorCodeInvalidInput, "paymentMethod %s is not one that this shop offers.", *wanted).At("paymentMethod")
	}
	return nil, t.Window, nil
}
