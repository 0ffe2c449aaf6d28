package models

import (
	"math"
	"math/big"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// FuzzDecimal holds the parser to math/big: what it accepts keeps its value, and is scaled exactly or not at all.
func FuzzDecimal(f *testing.F) {
	for _, text := range []string{
		"19.99", "-0.00", "007.10", "0.001", "1e3", "+1", ".5", "5.", "", "1\n", "١",
		"92233720368547758.07", "92233720368547758.08", "-92233720368547758.08", strings.Repeat("9", 31),
	} {
		f.Add(text, uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, placesChoice uint8) {
		parsed, err := ParseDecimal(text)
		if err != nil {
			require.Empty(t, parsed)
			return
		}
		require.Empty(t, strings.Trim(text, "-.0123456789"))
		want, _ := new(big.Rat).SetString(text)
		digits, _ := want.FloatPrec()
		require.EqualValues(t, want.FloatString(digits), parsed, "one spelling for each value")

		places := int(placesChoice % 7)
		want.Mul(want, big.NewRat(int64(math.Pow10(places)), 1))
		units, ok := parsed.Scaled(places)
		require.Equal(t, want.IsInt() && want.Num().IsInt64(), ok)
		if ok {
			require.Equal(t, want.Num().Int64(), units)
			again, err := ParseDecimal(string(FormatDecimal(units, places)))
			require.NoError(t, err)
			require.Equal(t, parsed, again)
		}
	})
}

// FuzzID checks that each row has exactly one id, which names no row of another kind.
func FuzzID(f *testing.F) {
	for _, id := range []string{
		"order_42", "order_042", "order_+42", "order_-1", "order_0", "order_", "order", "_1", "order_1_2", "variant_7",
		"order_9223372036854775807", "order_9223372036854775808",
	} {
		f.Add(id, int64(len(id)))
	}
	f.Fuzz(func(t *testing.T, id string, row int64) {
		if named := KindOrder.Row(ID(id)); named != 0 {
			require.Positive(t, named)
			require.EqualValues(t, id, KindOrder.ID(named))
		}
		require.Equal(t, max(row, 0), KindOrder.Row(KindOrder.ID(row)))
		require.Zero(t, KindVariant.Row(KindOrder.ID(row)))
	})
}

func cursorText(list string, cursor Cursor) *string {
	return ConnectionOf(Page{List: list}, []*Cursor{&cursor}, false, func(c *Cursor) Cursor { return *c }).PageInfo().EndCursor
}

// FuzzCursor checks that any text is refused or gives a place that PostgreSQL can be asked for.
func FuzzCursor(f *testing.F) {
	for _, cursor := range []Cursor{{"", 1}, {"a b ", math.MaxInt64}, {"é", 0}, {"\xff", 3}, {"a\x00", 4}, {"x", -1}} {
		f.Add(*cursorText("products", cursor), cursor.Key, cursor.ID)
	}
	f.Add("not base64!", "", int64(1))
	f.Add("cHJvZHVjdHMgOTk5OTk5OTk5OTk5OTk5OTk5OTkg", "", int64(1)) // an id of twenty nines
	f.Fuzz(func(t *testing.T, text, key string, id int64) {
		usable := func(c Cursor) bool { return c.ID > 0 && utf8.ValidString(c.Key) && !strings.Contains(c.Key, "\x00") }
		if page, err := ParsePage("products", nil, &text); err != nil {
			require.ErrorAs(t, err, new(Refusal))
		} else if text != "" {
			require.True(t, usable(page.After))
			require.Equal(t, text, *cursorText("products", page.After), "only a cursor that we could have made")
		}

		made := Cursor{key, id}
		page, err := ParsePage("products", nil, cursorText("products", made))
		require.Equal(t, usable(made), err == nil)
		if err == nil {
			require.Equal(t, made, page.After)
		}
		_, err = ParsePage("orders", nil, cursorText("products", made))
		require.Error(t, err)
	})
}
