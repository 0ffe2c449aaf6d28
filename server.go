// Oncecart is a GraphQL storefront backend in which every write happens exactly once.
package main

//go:generate go run ./graph/generate

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"oncecart/internal/localdb"
)

type commandLine struct {
	storage

	Serve serveCommand `cmd:"" help:"Migrate the database, then serve the API."`
	transferCommands
	Audit    auditCommand    `cmd:"" help:"Recompute every invariant from the stored rows. Exits 0 when all hold."`
	StaffKey staffKeyCommand `cmd:"" help:"Make a staff token and print it."`
}

func main() {
	var line commandLine
	command := kong.Parse(&line,
		kong.Name("oncecart"),
		kong.Description("A GraphQL storefront backend in which every write happens exactly once."),
		kong.Vars{"dataDir": localdb.DefaultDir()},
	)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	command.BindTo(ctx, (*context.Context)(nil))
	command.FatalIfErrorf(command.Run(&line.storage))
}
