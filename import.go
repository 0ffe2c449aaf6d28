package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"oncecart/internal/localdb"
	"oncecart/internal/shopifycsv"
	"oncecart/repo"
)

const progressInterval = time.Second

// transferCommands move data in and out of the shop as CSV.
type transferCommands struct {
	Import importCommand `cmd:"" help:"Load a product CSV in Shopify's format: all of it, or nothing."`
	Export exportCommand `cmd:"" help:"Write the products or the orders as CSV."`
}

type importCommand struct {
	File       *os.File `arg:"" help:"The file, or - for standard input."`
	DryRun     bool     `help:"Check the file and report what it would change."`
	ResetStock bool     `help:"Also set the stock of existing variants to the file's quantities. This overwrites what has sold since the file was saved."`
}

func (c *importCommand) Run(ctx context.Context, storage *storage) error {
	defer c.File.Close()
	err := storage.withShop(ctx, localdb.Join, repo.Settings{}, func(shop *repo.Shop) error {
		file, err := shopifycsv.Read(c.File, shop.Currency)
		if err != nil {
			return err
		}
		report, err := shop.ImportProducts(ctx, file, repo.ImportOptions{DryRun: c.DryRun, ResetStock: c.ResetStock, Progress: showProgress(len(file.Products))})
		if err == nil {
			c.print(report, file.Notes)
		}
		return err
	})
	if invalid, ok := errors.AsType[*shopifycsv.InvalidFileError](err); ok {
		fmt.Fprintln(os.Stderr, invalid)
		return errors.New("nothing was imported")
	}
	return err
}

func showProgress(total int) func(done int) {
	var shown time.Time
	return func(done int) {
		if done < total && time.Since(shown) >= progressInterval {
			fmt.Fprintf(os.Stderr, "%d of %d products\n", done, total)
			shown = time.Now()
		}
	}
}

func (c *importCommand) print(report *repo.ImportReport, notes []string) {
	if c.DryRun {
		fmt.Println("This is a dry run: nothing was changed.")
	}
	printCounts := func(what string, counts repo.ImportCounts) {
		fmt.Printf("%d %s: %d created, %d updated, %d unchanged\n",
			counts.Created+counts.Updated+counts.Unchanged, what, counts.Created, counts.Updated, counts.Unchanged)
	}
	printCounts("products", report.Products)
	printCounts("variants", report.Variants)
	for _, note := range notes {
		fmt.Println("Note:", note)
	}
	for _, note := range slices.Sorted(maps.Keys(report.Notes)) {
		fmt.Printf("Note: %s: %d\n", note, report.Notes[note])
	}
}
