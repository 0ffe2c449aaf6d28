package main

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"
)

const (
	productCount = 1000
	price        = "19.99"

	// seedClients is small because the server hashes only a few passwords at a time, and refuses a long queue.
	seedClients = 2
	seedTimeout = 10 * time.Minute
)

var createProduct = newRequest(
	`mutation CreateProduct($input: CreateProductInput!) { createProduct(input: $input) {
		userErrors { code message } product { variants(first: 1) { nodes { id } } } } }`,
	`{"input":{"clientMutationId":"%s","handle":"product-%[2]d","title":"Product %[2]d","description":"About product %[2]d",`+
		`"variants":[{"sku":"SKU-%[2]d","price":"`+price+`","stock":1000000000}]}}`,
	`"userErrors":[]`, `"id":"`,
)

var registerCustomer = newRequest(
	`mutation RegisterCustomer($input: RegisterCustomerInput!) { registerCustomer(input: $input) {
		userErrors { code message } token } }`,
	`{"input":{"email":"customer-%d@example.test","password":"a benchmark's password"}}`,
	`"userErrors":[]`, `"token":"`,
)

// seed creates the products and customers that every workload shares, through the API.
func (s *shop) seed(ctx context.Context, customers int) (err error) {
	s.variantIDs, err = s.createMany(ctx, productCount, "id", func(c *client, i int) ([]byte, error) {
		return c.send(createProduct, s.staffToken, uuid.NewString(), i)
	})
	if err != nil {
		return err
	}
	s.customerTokens, err = s.createMany(ctx, customers, "token", func(c *client, i int) ([]byte, error) {
		return c.send(registerCustomer, "", i)
	})
	return err
}

// seededAnew is a shop like this one before any workload ran, in a database of its own.
func (s *shop) seededAnew(ctx context.Context) (*shop, error) {
	fresh, err := s.inNewDatabase(ctx, fmt.Sprint("shop_", time.Now().Unix()), "")
	if err == nil {
		_, err = fresh.whileServing(ctx, func() error { return fresh.seed(ctx, len(s.customerTokens)) })
	}
	return fresh, err
}

// createMany calls create for each number below count, and returns the named field of each answer.
func (s *shop) createMany(ctx context.Context, count int, field string, create func(*client, int) ([]byte, error)) ([]string, error) {
	values := make([]string, count)
	clients, ctx := errgroup.WithContext(ctx)
	for first := range seedClients {
		clients.Go(func() error {
			c, err := dial(ctx, s.addr, "", time.Now().Add(seedTimeout))
			if err != nil {
				return err
			}
			defer c.conn.Close()
			for i := first; i < count && ctx.Err() == nil; i += seedClients {
				answer, err := create(c, i)
				if err != nil {
					return err
				}
				values[i] = stringField(answer, field)
			}
			return ctx.Err()
		})
	}
	return values, clients.Wait()
}
