package main

import (
	"context"

	"oncecart/repo"
)

// transferCommands move data in and out of the shop as CSV.
type transferCommands struct{}

// loadSampleCatalogue fills a shop that has no products.
func loadSampleCatalogue(ctx context.Context, shop *repo.Shop) error { return nil }
