package main

import (
	"context"
	"fmt"

	"oncecart/internal/localdb"
	"oncecart/repo"
)

type staffKeyCommand struct {
	Name string `arg:"" default:"Command line" help:"What the token is for."`
}

func (c staffKeyCommand) Run(ctx context.Context, storage *storage) error {
	return storage.withShop(ctx, localdb.Join, repo.Settings{}, func(shop *repo.Shop) error {
		key, err := shop.NewStaffKey(ctx, c.Name)
		if err == nil {
			fmt.Println(key)
		}
		return err
	})
}
