package stripe_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/payment"
	"oncecart/models"
)

func TestDisputeWon(t *testing.T) {
	client, fake := setUp(t)
	reference := startAndPay(t, client, fake)
	created, withdrawn := fake.OpenDispute(reference, 20_00)
	closed, reinstated := fake.WinDispute(created.ObjectID)

	want := payment.Dispute{PaymentReference: reference, Dispute: models.Dispute{
		Reference: created.ObjectID, State: models.DisputeStateOpen, Units: 20_00, Reason: "fraudulent",
	}}
	require.Equal(t, &want, parse(t, client, created).Dispute)
	want.FundsWithdrawn = true
	require.Equal(t, &want, parse(t, client, withdrawn).Dispute)
	want.State = models.DisputeStateWon
	require.Equal(t, &want, parse(t, client, closed).Dispute)
	want.FundsReinstated = true
	require.Equal(t, &want, parse(t, client, reinstated).Dispute)

	listed, err := client.Disputes(t.Context(), reference)
	require.NoError(t, err)
	require.Equal(t, []payment.Dispute{want}, listed)
}

func TestDisputeLost(t *testing.T) {
	client, fake := setUp(t)
	reference := startAndPay(t, client, fake)
	created, _ := fake.OpenDispute(reference, 30_00)
	lost := parse(t, client, fake.LoseDispute(created.ObjectID)).Dispute
	require.Equal(t, models.DisputeStateLost, lost.State)
	require.True(t, lost.FundsWithdrawn)
	require.False(t, lost.FundsReinstated)

	_, err := client.Refund(t.Context(), refundOf(reference, 30_00))
	requireRefused(t, err, payment.Disputed)
	require.Len(t, fake.Disputes(reference), 1)
}

func TestFundsEventsCountWithoutBalanceTransactions(t *testing.T) {
	client, fake := setUp(t)
	event, _ := fake.OpenDispute(startAndPay(t, client, fake), 30_00)
	event.Type = "charge.dispute.funds_withdrawn"
	require.True(t, parse(t, client, event).Dispute.FundsWithdrawn)
	event.Type = "charge.dispute.funds_reinstated"
	dispute := parse(t, client, event).Dispute
	require.True(t, dispute.FundsWithdrawn && dispute.FundsReinstated)
}
