package models

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestRetentionIsDaysOrADuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"7d": 168 * time.Hour, "1.5d": 36 * time.Hour, "90m": 90 * time.Minute, "36500d": 876000 * time.Hour,
		"0": 0, "0d": 0, "59s": 0, "-1d": 0, "7": 0, "d": 0, "1h2d": 0, "NaNd": 0, "Infd": 0, "200000d": 0, "-200000d": 0,
	} {
		var got Retention
		err := got.UnmarshalText([]byte(text))
		assert.Equal(t, want == 0, err != nil, text)
		assert.Equal(t, want, time.Duration(got), text)
	}
}
