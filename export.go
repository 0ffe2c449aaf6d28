package main

import (
	"context"
	"os"

	"oncecart/internal/localdb"
	"oncecart/internal/ordercsv"
	"oncecart/internal/shopifycsv"
	"oncecart/repo"
)

type exportCommand struct {
	What string `arg:"" optional:"" enum:"products,orders" default:"products" help:"products (the default) or orders. The CSV goes to standard output."`
}

func (c *exportCommand) Run(ctx context.Context, storage *storage) error {
	return storage.withShop(ctx, localdb.Join, repo.Settings{}, func(shop *repo.Shop) error {
		if c.What == "orders" {
			return exportOrders(ctx, shop)
		}
		return exportProducts(ctx, shop)
	})
}

func exportProducts(ctx context.Context, shop *repo.Shop) error {
	writer, err := shopifycsv.NewWriter(os.Stdout, shop.Currency)
	if err != nil {
		return err
	}
	if err := shop.ExportProducts(ctx, writer.Write); err != nil {
		return err
	}
	return writer.Flush()
}

func exportOrders(ctx context.Context, shop *repo.Shop) error {
	writer, err := ordercsv.NewWriter(os.Stdout, shop.Currency)
	if err != nil {
		return err
	}
	if err := shop.ExportOrders(ctx, writer.Write); err != nil {
		return err
	}
	return writer.Flush()
}
