package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"

	"oncecart/internal/db"
	"oncecart/internal/localdb"
)

// run runs one of PostgreSQL's client programs on the database.
func run(ctx context.Context, database *db.DB, input io.Reader, output io.Writer, name string, args ...string) error {
	if database.Pooled() {
		return fmt.Errorf("%s changes its session's settings, so it needs a DATABASE_URL that leads straight to PostgreSQL, past the pooler", name)
	}
	var major int
	if err := database.Pool.QueryRow(ctx, `SELECT current_setting('server_version_num')::int / 10000`).Scan(&major); err != nil {
		return err
	}
	program, err := localdb.FindClient(ctx, name, major)
	if err != nil {
		return err
	}
	var complaints strings.Builder
	command := exec.CommandContext(ctx, program, append(args, "--no-password")...)
	command.Env = append(os.Environ(), libpqEnvironment(database)...)
	command.Stdin, command.Stdout, command.Stderr = input, output, &complaints
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, errors.Join(ctx.Err(), err), strings.TrimSpace(complaints.String()))
	}
	return nil
}

// passedOn are the settings of a connection string that pgx does not keep as they were written.
var passedOn = regexp.MustCompile(`(?:^|[?&\s])(sslmode|sslrootcert|sslcert|sslkey|sslnegotiation|channel_binding|options)=('[^']*'|[^&\s]+)`)

// libpqEnvironment describes the connection in variables. As an argument the URL would show its password
// in the process list, and libpq refuses pgx's own settings, such as pool_max_conns.
func libpqEnvironment(database *db.DB) []string {
	config := database.Pool.Config().ConnConfig
	hosts, ports := config.Host, strconv.Itoa(int(config.Port))
	for _, other := range config.Fallbacks {
		hosts, ports = hosts+","+other.Host, ports+","+strconv.Itoa(int(other.Port))
	}
	env := []string{
		"PGHOST=" + hosts, "PGPORT=" + ports, "PGUSER=" + config.User, "PGPASSWORD=" + config.Password, "PGDATABASE=" + config.Database,
		"PGCONNECT_TIMEOUT=" + strconv.Itoa(int(config.ConnectTimeout.Seconds())),
	}
	if db.ManyHosts(&config.Config) {
		env = append(env, "PGTARGETSESSIONATTRS=read-write")
	}
	for _, setting := range passedOn.FindAllStringSubmatch(config.ConnString(), -1) {
		value := strings.Trim(setting[2], "'")
		if plain, err := url.PathUnescape(value); err == nil {
			value = plain
		}
		env = append(env, "PG"+strings.ToUpper(strings.ReplaceAll(setting[1], "_", ""))+"="+value)
	}
	return env
}
