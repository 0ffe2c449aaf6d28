package repo

import (
	"context"

	"oncecart/internal/db"
	"oncecart/internal/mutation"
	"oncecart/models"
)

var selectPaymentsByReference = db.NewSelect[models.Payment]("FROM payments WHERE reference = ANY($1) AND method = $2")

type paymentRequest = mutation.Request[models.RecordPaymentInput]

// till is one batch of recordPayment.
type till struct {
	shop  *Shop
	books *books
	// booked is the order of each reference that is taken. A unique index settles races with other servers.
	booked map[string]int64
}

func (s *Shop) newTill() mutation.Batch[models.RecordPaymentInput] {
	return &till{shop: s, booked: map[string]int64{}}
}

func (t *till) Load(_ context.Context, tx *mutation.Tx, requests []*paymentRequest) error {
	orderIDs, references := make([]int64, len(requests)), make([]string, len(requests))
	for i, request := range requests {
		orderIDs[i], references[i] = models.KindOrder.Row(request.Input.OrderID), request.Input.BookedReference()
	}
	t.books = t.shop.lockBooks(tx, orderIDs...)
	selectPaymentsByReference.Queue(tx.Tx, func(p *models.Payment) { t.booked[*p.Reference] = p.OrderID }, references, models.PaymentMethodManual)
	return nil
}

func (t *till) Decide(tx *mutation.Tx, request *paymentRequest) mutation.Outcome {
	id, reference := models.KindOrder.Row(request.Input.OrderID), request.Input.BookedReference()
	if tx.Held(orderRows, id) {
		return mutation.Outcome{Err: mutation.ErrHeld}
	}
	book := t.books.open(id)
	if book == nil {
		return mutation.Outcome{Err: models.NotFound("order").At("orderId")}
	}
	outcome := mutation.Outcome{ID: id, Object: book.Order}
	if first, taken := t.booked[reference]; taken {
		outcome.Err = models.Refuse(models.ErrorCodeInvalidState,
			"That reference is already booked, on order %s.", (&models.Order{ID: first}).Number()).At("reference")
	} else if outcome.Err = book.Record(request.Call, request.Input); outcome.Err == nil {
		t.booked[reference] = id
	}
	return outcome
}

func (t *till) Save(ctx context.Context, _ *mutation.Tx) error { return t.books.save(ctx) }
