// Package stripe is the [payment.Provider] for Stripe, and reads its webhooks.
// It is tested against stripe-mock and a fake, not against a live account.
//
// # Webhooks
//
// Subscribe a snapshot (not thin) endpoint of the account to:
//
//	payment_intent.succeeded       refund.created   charge.dispute.created
//	payment_intent.processing      refund.updated   charge.dispute.updated
//	payment_intent.payment_failed  refund.failed    charge.dispute.closed
//	payment_intent.canceled                         charge.dispute.funds_withdrawn
//	                                                charge.dispute.funds_reinstated
//
// The older charge.refund.updated is read too; other events are ignored. The
// endpoint may have any API version: few fields are read, and an event that
// lacks them is an error, never a guess. A signature is good for five minutes.
//
// A restricted API key must write PaymentIntents and refunds, and read disputes.
//
// # Amounts
//
// An amount is sent exactly or refused, never rounded. Stripe counts in ISO 4217
// minor units except for:
//
//   - ISK and UGX, which have no decimals but are sent with two. Stripe's
//     currency page says so of UGX and yet lists it as zero-decimal, so a shop
//     in UGX should check one test payment in the dashboard.
//   - MGA, which has two decimals but is sent with none. Fractions are refused.
//
// HUF and TWD are special only in payouts. BHD, JOD, KWD, OMR and TND have three
// decimals, and Stripe has documented that the last must be 0: expect it to
// refuse a charge or a refund of 12.345.
//
// Limits are left for Stripe to apply, because they depend on the account. The
// minimum charge (USD 0.50, EUR 0.50, GBP 0.30, JPY 50) is that of the currency
// the account settles in. The maximum is 12 digits for most cards, 9 for American
// Express and 8 for most other methods.
package stripe
