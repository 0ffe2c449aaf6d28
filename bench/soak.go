package main

import (
	"context"
	"log"
	"time"
)

// soakStretch makes the soak last 15 minutes at the default -seconds.
const soakStretch = 90

// measureSoak leaves every order unpaid, so each also expires, is archived, and has its events published and pruned.
func measureSoak(ctx context.Context, s *shop, counted time.Duration) (last result, _ error) {
	_, stopNATS, err := s.useNATS(ctx)
	if err != nil {
		return result{}, err
	}
	defer stopNATS()
	s.settings = append(s.settings, "ONCECART_PAYMENT_WINDOW=1m", "ONCECART_IDEMPOTENCY_RETENTION=2m", "ONCECART_EVENT_RETENTION=1m")
	order, _ := ordersOver(productCount)(ctx, s) // it cannot fail
	server, err := s.whileServing(ctx, func() (err error) {
		for minute := 1; time.Duration(minute)*time.Minute <= soakStretch*counted; minute++ {
			if last.load, err = drive(ctx, s.addr, s.customerTokens, time.Minute-warmUp, order); err != nil {
				return err
			}
			if minute == 1 {
				last.ownYardstick = last.perSecond
			}
			var overdue float64
			if err := s.db.QueryRow(ctx, `SELECT greatest(0, extract(epoch FROM now() - min(expires_at)))::float8
				FROM orders WHERE status = 'AWAITING_PAYMENT'`).Scan(&overdue); err != nil {
				return err
			}
			log.Printf("Minute %d: %.0f orders/s, p99 %d ms, expiry %.0f s behind", minute, last.perSecond, last.p99.Milliseconds(), overdue)
		}
		return nil
	})
	last.peakMemoryMB = server.peakMemoryMB
	return last, err
}
