package models

import (
	"fmt"
	"strings"
	"time"
)

// Retention is a setting that says how long rows are kept.
type Retention time.Duration

// UnmarshalText reads days, such as "7d", or a Go duration. It refuses zero, which could be meant as "for ever".
func (r *Retention) UnmarshalText(text []byte) error {
	written, scale := string(text), time.Duration(1)
	if days, ok := strings.CutSuffix(written, "d"); ok && !strings.ContainsAny(days, "hms") {
		written, scale = days+"h", 24
	}
	const longest = 100 * 365 * 24 * time.Hour
	span, err := time.ParseDuration(written)
	if err != nil || span.Abs() > longest/scale || span*scale < time.Minute {
		return fmt.Errorf("%q must be a time from 1m to 36500d, such as 36h or 7d", text)
	}
	*r = Retention(span * scale)
	return nil
}
