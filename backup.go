package main

import (
	"context"
	"fmt"

	"oncecart/internal/backup"
	"oncecart/internal/db"
	"oncecart/internal/localdb"
	"oncecart/repo"
)

type backupCommands struct {
	Backup  backupCommand  `cmd:"" help:"Write a snapshot of the shop to a new file. The shop can go on selling."`
	Restore restoreCommand `cmd:"" help:"Load a backup into an empty database or a new data directory, migrate it and audit it."`
	SkipIDs skipIDsCommand `cmd:"" name:"skip-ids" help:"After a failover or recovery that lost writes, keep their ids from being used again."`
}

type backupCommand struct {
	File string `arg:"" type:"path" help:"The file to write."`
}

// Run does not migrate, so a new release can take the backup that goes before its own first start.
func (c backupCommand) Run(ctx context.Context, storage *storage) error {
	return storage.withDatabase(ctx, localdb.Join, func(database *db.DB) error {
		if err := backup.Save(ctx, database, c.File); err != nil {
			return err
		}
		fmt.Printf("Wrote %s. It holds customers' data and the shop's secrets.\n", c.File)
		return nil
	})
}

type restoreCommand struct {
	File string `arg:"" type:"path" help:"A file that \"oncecart backup\" wrote."`
}

func (c restoreCommand) Run(ctx context.Context, storage *storage) error {
	file, err := backup.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	return storage.withDatabase(ctx, localdb.Start, func(database *db.DB) error {
		if err := backup.Restore(ctx, database, file); err != nil {
			return err
		}
		fmt.Printf("Restored %s.\n", c.File)
		return storage.withShopIn(ctx, database, repo.Settings{}, func(shop *repo.Shop) error { return audit(ctx, shop) })
	})
}

type skipIDsCommand struct{}

func (skipIDsCommand) Run(ctx context.Context, storage *storage) error {
	return storage.withDatabase(ctx, localdb.Join, func(database *db.DB) error { return backup.SkipIDs(ctx, database) })
}
