package main

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"
)

const (
	saleAttempts  = 100_000
	saleCustomers = 10_000
	saleUnits     = 1000
)

// measureSale sends a fixed number of attempts at a flash sale, however long they take, and counts the final answers.
func measureSale(ctx context.Context, s *shop, _ time.Duration) (measured result, _ error) {
	variant := s.variantIDs[len(s.variantIDs)-1]
	var tokens []string
	var sale string
	_, err := s.whileServing(ctx, func() (err error) {
		if tokens, err = s.manyCustomers(ctx, saleCustomers); err != nil {
			return err
		}
		sale, err = s.asStaff(ctx, "createFlashSale", fmt.Sprintf(
			`variantId: %q, price: "1", quantity: %d, perCustomerLimit: 1, startsAt: %q, endsAt: %q`,
			variant, saleUnits, time.Now().Format(time.RFC3339), time.Now().Add(time.Hour).Format(time.RFC3339)), "flashSale")
		return err
	})
	if err != nil {
		return result{}, err
	}
	server, err := s.whileServing(ctx, func() (err error) {
		if measured.load, err = s.rush(ctx, variant, tokens); err == nil {
			_, err = s.asStaff(ctx, "endFlashSale", fmt.Sprintf("flashSaleId: %q", sale), "flashSale")
		}
		return err
	})
	measured.peakMemoryMB = server.peakMemoryMB
	return measured, err
}

func (s *shop) rush(ctx context.Context, variant string, tokens []string) (load, error) {
	attempt, began := orderRequest("", `"replayed":false`), time.Now()
	latencies := make([]time.Duration, saleAttempts)
	var next, orders, final atomic.Int64
	clients, ctx := errgroup.WithContext(ctx)
	for range s.customerTokens {
		clients.Go(func() error {
			c, err := dial(ctx, s.addr, "", time.Now().Add(seedTimeout))
			if err != nil {
				return err
			}
			defer c.conn.Close()
			for i := next.Add(1) - 1; i < saleAttempts && ctx.Err() == nil; i = next.Add(1) - 1 {
				sent := time.Now()
				// Each customer clicks twice in a row, so that the limit is raced for too.
				answer, err := c.send(attempt, tokens[i/2%saleCustomers], uuid.NewString(), variant)
				if latencies[i] = time.Since(sent); err != nil {
					return err
				}
				switch stringField(answer, "code") {
				case "":
					orders.Add(1)
					final.Add(1)
				case "OUT_OF_STOCK", "PURCHASE_LIMIT_REACHED":
					final.Add(1)
				case "BUSY", "RATE_LIMITED":
				default:
					return fmt.Errorf("unexpected answer: %s", answer)
				}
			}
			return nil
		})
	}
	if err := clients.Wait(); err != nil {
		return load{}, err
	}
	perSecond := float64(final.Load()) / time.Since(began).Seconds()
	if s.acknowledgedOrders.Add(orders.Load()); orders.Load() != saleUnits {
		return load{}, fmt.Errorf("%d orders were placed for %d units", orders.Load(), saleUnits)
	}
	slices.Sort(latencies)
	return load{perSecond: perSecond, p50: latencies[saleAttempts/2], p99: latencies[saleAttempts*99/100], operations: saleAttempts}, nil
}

// manyCustomers gives guests an email in the database, since hashing so many passwords would take minutes.
func (s *shop) manyCustomers(ctx context.Context, count int) ([]string, error) {
	guest := newRequest(`mutation { createGuestSession { token } }`, "{}", `"token":"`)
	tokens, err := s.createMany(ctx, count, "token", func(c *client, _ int) ([]byte, error) { return c.send(guest, "") })
	if err == nil {
		_, err = s.db.Exec(ctx, `UPDATE customers SET email = 'guest-' || id || '@example.test', password_hash = '' WHERE email IS NULL`)
	}
	return tokens, err
}
