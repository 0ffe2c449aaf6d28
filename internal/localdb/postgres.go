package localdb

import (
	"context"
	"net/url"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgconn"
)

// postgresPort only names the socket file.
const postgresPort = "5432"

// postgresSettings go on the command line, so that a new release can change them for an existing cluster.
var postgresSettings = []string{
	"listen_addresses=",
	"port=" + postgresPort,
	"fsync=on",
	"synchronous_commit=on",
	"max_connections=200",
	"shared_buffers=512MB",
	// Each checkpoint makes the next write to every page log the whole page, so keep checkpoints apart under load.
	"max_wal_size=4GB",
	"checkpoint_timeout=15min",
	// A shop's statements are short: compiling one costs more than running it.
	"jit=off",
	"random_page_cost=1.1",
	// A failed statement's text and its error's detail hold customers' data.
	"log_min_error_statement=panic",
	"log_error_verbosity=terse",
	"shared_preload_libraries=pg_stat_statements",
}

func (c *cluster) server(socketDir, password string) *server {
	argv := []string{filepath.Join(c.binDir, "postgres"), "-D", c.childPath(c.dir) + "/data", "-k", socketDir}
	for _, setting := range postgresSettings {
		argv = append(argv, "-c", setting)
	}
	address := (&url.URL{
		Scheme:   "postgres",
		User:     url.UserPassword(databaseUser, password),
		Path:     "/" + databaseName,
		RawQuery: "host=" + socketDir + "&port=" + postgresPort + "&sslmode=disable",
	}).String()
	return &server{
		name: "postgres", url: address, argv: argv, account: c.account, filesDir: c.dir,
		ping: func(ctx context.Context) error { return pingPostgres(ctx, address) },
	}
}

func pingPostgres(ctx context.Context, address string) error {
	conn, err := pgconn.Connect(ctx, address)
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}
