package models

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const (
	day         = 24 * time.Hour
	longestDays = 36500
)

// Retention is a setting that says how long rows are kept.
type Retention time.Duration

// UnmarshalText reads days, such as "7d", or a Go duration. It refuses zero, which could be meant as "for ever".
func (r *Retention) UnmarshalText(text []byte) error {
	written, inDays := strings.CutSuffix(string(text), "d")
	span, err := time.ParseDuration(written)
	if inDays {
		var days float64
		days, err = strconv.ParseFloat(written, 64)
		span = time.Duration(min(max(days, 0), longestDays+1) * float64(day))
	}
	if err != nil || span < time.Minute || span > longestDays*day {
		return fmt.Errorf("%q must be a time from 1m to %dd, such as 36h or 7d", text, longestDays)
	}
	*r = Retention(span)
	return nil
}
