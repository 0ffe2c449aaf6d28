package stripe

import (
	"errors"
	"fmt"
	"net/http"

	stripego "github.com/stripe/stripe-go/v85"

	"oncecart/internal/payment"
)

var reasonByCode = map[stripego.ErrorCode]payment.Reason{
	stripego.ErrorCodeAmountTooSmall:               payment.AmountTooSmall,
	stripego.ErrorCodeAmountTooLarge:               payment.AmountTooLarge,
	stripego.ErrorCodeChargeAlreadyRefunded:        payment.AlreadyRefunded,
	stripego.ErrorCodeChargeDisputed:               payment.Disputed,
	stripego.ErrorCodeRefundDisputedPayment:        payment.Disputed,
	stripego.ErrorCodePaymentIntentUnexpectedState: payment.WrongState,
	stripego.ErrorCodeResourceMissing:              payment.NotFound,
}

// translateError replaces the library's error, whose text can hold a client secret.
func translateError(err error) error {
	answer, ok := errors.AsType[*stripego.Error](err)
	if !ok {
		return err
	}
	message := fmt.Sprintf("%s (HTTP %d, request %q)", answer.Msg, answer.HTTPStatusCode, answer.RequestID)
	switch {
	case isRefusal(answer):
		return &payment.Refusal{Reason: reasonFor(answer), Message: message}
	case concernsOneKey(answer):
		return notAnOutage{errors.New(message)}
	}
	return errors.New(message)
}

// isRefusal reports whether Stripe judged the request itself. Authentication and
// rate limits come before its look-up of the key, and so can hide an earlier success.
func isRefusal(answer *stripego.Error) bool {
	if answer.Type != stripego.ErrorTypeInvalidRequest && answer.Type != stripego.ErrorTypeCard {
		return false
	}
	switch answer.HTTPStatusCode {
	case http.StatusBadRequest, http.StatusPaymentRequired:
		return answer.Code != stripego.ErrorCodeRateLimit
	case http.StatusNotFound: // without this code it is the URL that is wrong
		return answer.Code == stripego.ErrorCodeResourceMissing
	}
	return false
}

// concernsOneKey spots conflicts, and the 500 that Stripe replays for a day.
// Retrying one such request must not open the breaker on every buyer.
func concernsOneKey(answer *stripego.Error) bool {
	return answer.HTTPStatusCode == http.StatusConflict ||
		answer.Type == stripego.ErrorTypeIdempotency ||
		answer.LastResponse != nil && answer.LastResponse.Header.Get("Idempotent-Replayed") == "true"
}

func reasonFor(answer *stripego.Error) payment.Reason {
	if reason, ok := reasonByCode[answer.Code]; ok {
		return reason
	}
	switch answer.Param {
	case "amount":
		return payment.AmountInvalid
	case "currency":
		return payment.CurrencyInvalid
	}
	return payment.Other
}

func outcomeUnknown(cause error) error {
	return fmt.Errorf("%w: %w", payment.ErrOutcomeUnknown, cause)
}

func refuse(reason payment.Reason, format string, args ...any) error {
	return &payment.Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// With no reference, a request would be about the whole account.
var errNoReference = refuse(payment.NotFound, "no payment reference was given")
