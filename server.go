// Oncecart is a GraphQL storefront backend in which every write happens exactly once.
package main

//go:generate go run ./graph/generate

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"oncecart/internal/localdb"
)

// Exit codes, as Go's own tools use them.
const (
	exitFailure = 1
	exitUsage   = 2
)

type commandLine struct {
	storage
	logging
	Version kong.VersionFlag `help:"Print the version."`

	Serve serveCommand `cmd:"" help:"Migrate the database, then serve the API."`
	transferCommands
	backupCommands
	Audit    auditCommand    `cmd:"" help:"Recompute every invariant from the stored rows. Exits 0 when all hold."`
	StaffKey staffKeyCommand `cmd:"" help:"Make a staff token and print it."`
	Schema   schemaCommand   `cmd:"" help:"Print the GraphQL schema."`
}

func main() {
	var line commandLine
	parser := kong.Must(&line,
		kong.Name("oncecart"),
		kong.Description("A GraphQL storefront backend in which every write happens exactly once."),
		kong.Vars{"dataDir": localdb.DefaultDir(), "version": "oncecart " + version()},
	)
	command, err := parser.Parse(os.Args[1:])
	if err != nil {
		parser.Errorf("%s", err)
		fmt.Fprintln(os.Stderr, `Run "oncecart --help" for the commands, and "oncecart COMMAND --help" for their settings.`)
		os.Exit(exitUsage)
	}

	line.startLog()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.Run(&line.storage); err != nil {
		parser.Errorf("%s", err)
		os.Exit(exitFailure)
	}
}

// version is the tag or commit that the go command stamped on the binary.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Version
	}
	return "(devel)"
}
