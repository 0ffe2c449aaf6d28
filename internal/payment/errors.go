package payment

import "errors"

var (
	// ErrOutcomeUnknown wraps every failure of a call that is not a Refusal. This
	// try, or an earlier one, may have taken effect: keep the work open.
	ErrOutcomeUnknown = errors.New("payment provider gave no answer")

	// ErrBadSignature marks a webhook that is unsigned, wrongly signed or stale.
	ErrBadSignature = errors.New("webhook signature refused")

	// ErrUnreadableNotice marks a rightly signed webhook that makes no sense. It
	// may be about money, so do not acknowledge it.
	ErrUnreadableNotice = errors.New("webhook is unreadable")
)

// Refusal is a definite no: the request had no effect. Asking afresh takes a new ID.
type Refusal struct {
	Reason Reason
	// Message is for staff and logs. It can describe the shop's account, so
	// buyers should not see it.
	Message string
}

func (r *Refusal) Error() string { return "payment provider refused: " + r.Message }

// Reason sorts refusals by what a caller can do about them.
type Reason string

// The reasons for a Refusal.
const (
	AmountTooSmall  Reason = "AMOUNT_TOO_SMALL"
	AmountTooLarge  Reason = "AMOUNT_TOO_LARGE"
	AmountInvalid   Reason = "AMOUNT_INVALID" // finer than the provider takes, or more than is left to refund
	CurrencyInvalid Reason = "CURRENCY_INVALID"
	AlreadyRefunded Reason = "ALREADY_REFUNDED"
	Disputed        Reason = "DISPUTED"
	WrongState      Reason = "WRONG_STATE"
	// NotFound says nothing about the money: the credentials may now be another account's.
	NotFound Reason = "NOT_FOUND"
	Other    Reason = "OTHER"
)
