package models

// StockReason says why stock changed other than by a sale.
type StockReason string

// The reasons for a StockMovement.
const (
	StockInitial   StockReason = "INITIAL"
	StockAdjusted  StockReason = "ADJUSTED"
	StockSet       StockReason = "SET"
	StockImported  StockReason = "IMPORTED"
	StockReleased  StockReason = "RELEASED"  // by an order that was called off
	StockRestocked StockReason = "RESTOCKED" // by a refund
)

// StockMovement is an entry in a variant's history. Stock is the sum of these, less the order lines that took stock.
type StockMovement struct {
	ID          int64 `bun:",pk,autoincrement"`
	VariantID   int64
	Delta       int64
	Reason      StockReason
	OrderID     *int64
	Key         *string
	Fingerprint []byte
}

// Check implements Input.
func (in AdjustStockInput) Check(c Checker) {
	if in.Delta == 0 {
		c.Fail("delta", "must not be 0")
	}
}

// Check implements Input.
func (in SetStockInput) Check(c Checker) { c.Range("stock", &in.Stock, 0, MaxStock) }
