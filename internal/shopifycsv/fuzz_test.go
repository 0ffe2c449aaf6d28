package shopifycsv

import (
	"bytes"
	"encoding/csv"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/models"
)

// FuzzCell puts any text in any column. It is either refused, or read as a
// product within the limits that survives being written and read again.
func FuzzCell(f *testing.F) {
	for column := range columnCount {
		for _, cell := range []string{"$1,234.50", "-1.234", "'=1+1", `="007"`, "Yes", "#N/A", "'#N/A", "https://example.com/a.jpg", "a,b\xff"} {
			f.Add(uint8(column), uint8(column), cell)
		}
	}
	f.Fuzz(func(t *testing.T, columnChoice, currencyChoice uint8, cell string) {
		require.Equal(t, cell, unescapeFormula(EscapeFormula(cell)))
		require.Equal(t, cell, unescapeCode(EscapeCode(cell)))

		currency := []models.Currency{usd, jpy, jod}[currencyChoice%3]
		row := record{ColumnHandle: "mug", ColumnTitle: "Mug", ColumnOption1Name: "Size", ColumnOption1Value: "S", ColumnPrice: "1"}
		row[Column(columnChoice)%columnCount] = cell
		text := bytes.NewBuffer(write(t, nil, currency))
		require.NoError(t, csv.NewWriter(text).WriteAll([][]string{row[:]}))

		file, err := Read(text, currency)
		if err != nil {
			require.ErrorAs(t, err, new(*InvalidFileError))
			return
		}
		variant := file.Products[0].Variants[0]
		require.True(t, 0 <= variant.PriceMinor && variant.PriceMinor <= int64(models.MaxMoney))
		require.True(t, 0 <= variant.WeightGrams && variant.WeightGrams <= maxCount)
		require.True(t, -maxCount <= variant.Quantity && variant.Quantity <= maxCount)
		requireRoundTrip(t, file.Products, currency)
	})
}
