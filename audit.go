package main

import (
	"context"
	"errors"
	"fmt"

	"oncecart/internal/localdb"
	"oncecart/repo"
)

type auditCommand struct{}

func (auditCommand) Run(ctx context.Context, storage *storage) error {
	return storage.withShop(ctx, localdb.Join, repo.Settings{}, func(shop *repo.Shop) error { return audit(ctx, shop) })
}

func audit(ctx context.Context, shop *repo.Shop) error {
	findings, err := shop.Audit(ctx)
	if err != nil {
		return err
	}
	for _, finding := range findings {
		if finding.Breaches == 0 {
			fmt.Println("ok     ", finding.Invariant)
			continue
		}
		err = errors.New("the audit found rows that break an invariant")
		fmt.Printf("BROKEN  %s: %d found\n", finding.Invariant, finding.Breaches)
		for _, example := range finding.Examples {
			fmt.Println("         ", example)
		}
	}
	return err
}
