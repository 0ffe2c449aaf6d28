// Package ordercsv writes orders for a spreadsheet, a row for each line.
package ordercsv

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"time"

	"oncecart/internal/shopifycsv"
	"oncecart/models"
)

// The first two groups are on every row. The rest are on an order's first, so that a column can be summed.
var (
	orderColumns   = []string{"Number", "Placed at", "Status", "Currency"}
	lineColumns    = []string{"Line title", "Line SKU", "Line quantity", "Line unit price", "Line discount", "Line tax", "Line total"}
	amountColumns  = []string{"Subtotal", "Discount", "Shipping", "Tax", "Tax included", "Total"}
	detailColumns  = []string{"Email", "Coupon", "Shipping method", "Payment method", "Remark"}
	addressColumns = []string{"name", "line 1", "line 2", "city", "region", "postal code", "country", "phone"}
)

// Writer writes orders one at a time.
type Writer struct {
	csv      *csv.Writer
	currency models.Currency
}

// NewWriter writes the header, after the byte-order mark by which Excel knows UTF-8. Call Flush after the last order.
func NewWriter(w io.Writer, currency models.Currency) (*Writer, error) {
	header := slices.Concat(orderColumns, lineColumns, amountColumns, detailColumns)
	for _, address := range []string{"Shipping ", "Billing "} {
		for _, column := range addressColumns {
			header = append(header, address+column)
		}
	}
	header[0] = "\ufeff" + header[0]
	writer := &Writer{csv: csv.NewWriter(w), currency: currency}
	return writer, writer.csv.Write(header)
}

// Write writes an order's rows.
func (w *Writer) Write(o *models.Order) error {
	once := slices.Concat([]string{
		w.money(o.Subtotal), w.money(o.Discount), w.money(o.Shipping), w.money(o.Tax), strconv.FormatBool(o.TaxIncluded), w.money(o.Total),
		text(&o.Email), code(o.CouponCode), text(o.ShippingMethod), text((*string)(o.PaymentMethod)), text(o.Remark),
	}, address(o.ShippingAddress), address(o.BillingAddress))
	for _, line := range o.Lines {
		err := w.csv.Write(append([]string{
			o.Number(), o.CreatedAt.UTC().Format(time.RFC3339), string(o.Status), w.currency.Code,
			text(&line.Title), code(line.SKU), strconv.Itoa(int(line.Quantity)),
			w.money(line.UnitPrice), w.money(line.Discount), w.money(line.Tax), w.money(line.Total),
		}, once...))
		if err != nil {
			return err
		}
		clear(once)
	}
	return nil
}

// Flush writes out what is buffered.
func (w *Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

func (w *Writer) money(amount models.Money) string { return string(w.currency.Format(amount)) }

func address(a *models.Address) []string {
	if a == nil {
		return make([]string, len(addressColumns))
	}
	return []string{text(&a.Name), text(&a.Line1), text(a.Line2), text(&a.City), text(a.Region), code(a.PostalCode), text(&a.CountryCode), code(a.Phone)}
}

func text(value *string) string { return shopifycsv.EscapeFormula(models.Or(value, "")) }

func code(value *string) string { return shopifycsv.EscapeCode(models.Or(value, "")) }
