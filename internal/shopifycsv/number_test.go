package shopifycsv

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/models"
)

// readNumber reads a cell from a file whose only other number is a compare-at price.
func readNumber(currency models.Currency, column Column, cell, compareAt string) (int64, error) {
	text := fmt.Sprintf("Handle,%s,Compare-at price\nmug,\"%s\",\"%s\"", column, cell, compareAt)
	file, err := Read(strings.NewReader(text), currency)
	if err != nil {
		return 0, err
	}
	variant := file.Products[0].Variants[0]
	return variant.PriceMinor + variant.WeightGrams + variant.Quantity, nil
}

func TestNumbersRead(t *testing.T) {
	for _, c := range []struct {
		currency        models.Currency
		column          Column
		cell, compareAt string
		want            int64
	}{
		{usd, ColumnPrice, "19,90", "", 1990},
		{usd, ColumnPrice, "19.9000", "", 1990},
		{usd, ColumnPrice, "US$.50", "", 50},
		{usd, ColumnPrice, "$1,234.50 usd", "", 123450},
		{usd, ColumnPrice, "1,234", "9.99", 123400},
		{usd, ColumnPrice, "12,34,567", "", 123456700},
		{usd, ColumnPrice, "10000000000000", "", int64(models.MaxMoney)},
		{eur, ColumnPrice, "1\u202f234,50\u00a0€", "", 123450},
		{eur, ColumnPrice, "1.234", "9,99", 123400},
		{models.Currency{Code: "CHF", Digits: 2}, ColumnPrice, "CHF 1’234.50", "", 123450},
		{models.Currency{Code: "DKK", Digits: 2}, ColumnPrice, "49,95 kr.", "", 4995},
		{models.Currency{Code: "CAD", Digits: 2}, ColumnPrice, "$5", "", 500},
		{jpy, ColumnPrice, "￥１，２００", "", 1200},
		{jpy, ColumnPrice, "999.00", "", 999},
		{jod, ColumnPrice, "12.345", "", 12345},
		{jod, ColumnPrice, "12,345", "0,500", 12345},
		{usd, ColumnWeight, "2,400", "", 2400},
		{usd, ColumnWeight, "2.400 g", "19,90", 2400},
		{usd, ColumnWeight, "453.59237", "", 454},
		{usd, ColumnQuantity, "\u22123.0", "", -3},
	} {
		got, err := readNumber(c.currency, c.column, c.cell, c.compareAt)
		require.NoError(t, err, c.cell)
		require.Equal(t, c.want, got, c.cell)
	}
}

func TestNumbersRefused(t *testing.T) {
	for _, c := range []struct {
		currency              models.Currency
		column                Column
		cell, compareAt, says string
	}{
		{usd, ColumnPrice, "€5", "", "shop's currency"},
		{usd, ColumnPrice, "CA$5", "", "shop's currency"},
		{usd, ColumnPrice, "$5 CAD", "", "shop's currency"},
		{usd, ColumnPrice, "(5)", "", "shop's currency"},
		{usd, ColumnPrice, "$-5", "", "negative"},
		{usd, ColumnPrice, "1,23,4", "", "not a number"},
		{usd, ColumnPrice, "19 90", "", "not a number"},
		{usd, ColumnPrice, "USD.50", "", "not a number"},
		{usd, ColumnPrice, "1.23E+05", "", "scientific notation"},
		{usd, ColumnPrice, "0.999", "", "2 decimals"},
		{usd, ColumnPrice, "10000000000000.01", "", "too large"},
		{usd, ColumnPrice, "99999999999999999999", "", "too large"},
		{usd, ColumnPrice, "1.200", "9.99", "could mean 1200 or 1.2"},
		{eur, ColumnPrice, "19,900", "", "could mean 19900 or 19.9"},
		{jpy, ColumnPrice, "99.5", "", "0 decimals"},
		{jpy, ColumnPrice, "1.000", "", "could mean 1000 or 1"},
		{jod, ColumnPrice, "12,345", "", "could mean"},
		{jod, ColumnPrice, "12.345", "0,500", "could mean"},
		{usd, ColumnWeight, "2,400", "19,90", "could mean 2400 or 2.4"},
		{usd, ColumnWeight, "2.400", "19.90", "could mean 2400 or 2.4"},
		{usd, ColumnWeight, "2 kg", "", "grams"},
		{usd, ColumnWeight, "-1", "", "negative"},
		{usd, ColumnQuantity, "1.5", "", "whole number"},
		{usd, ColumnQuantity, "-2147483648", "", "too large"},
	} {
		_, err := readNumber(c.currency, c.column, c.cell, c.compareAt)
		require.ErrorContains(t, err, fmt.Sprintf("row 2, column %q: %q", c.column, c.cell))
		require.ErrorContains(t, err, c.says)
	}
}
