package localdb

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

const installAdvice = "`make setup` installs it, or set DATABASE_URL to use a server of your own"

// postgresPatterns are where Debian, Red Hat and Homebrew put PostgreSQL, which is off the PATH.
// scripts/install-databases looks in the same places.
var postgresPatterns = []string{
	"/usr/lib/postgresql/*/bin/initdb",
	"/usr/pgsql-*/bin/initdb",
	"/opt/homebrew/opt/postgresql*/bin/initdb",
	"/usr/local/opt/postgresql*/bin/initdb",
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin/initdb",
}

var majorInVersion = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// findPostgres returns the directory of programs for each installed major version.
func findPostgres(ctx context.Context) (map[int]string, error) {
	var candidates []string
	for _, pattern := range postgresPatterns {
		matches, _ := filepath.Glob(pattern) // Fails only on a malformed pattern.
		candidates = append(candidates, matches...)
	}
	if onPath, err := exec.LookPath("initdb"); err == nil {
		candidates = append(candidates, onPath)
	}

	binDirs := map[int]string{}
	for _, initdb := range candidates {
		initdb, err := filepath.EvalSymlinks(initdb)
		if err != nil {
			continue
		}
		// A client-only installation has initdb and no server.
		binDir := filepath.Dir(initdb)
		version, _ := exec.CommandContext(ctx, filepath.Join(binDir, "postgres"), "--version").Output()
		if match := majorInVersion.FindSubmatch(version); match != nil {
			if major, _ := strconv.Atoi(string(match[1])); binDirs[major] == "" {
				binDirs[major] = binDir
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(binDirs) == 0 {
		return nil, errors.New("PostgreSQL is not installed: " + installAdvice)
	}
	return binDirs, nil
}

func findRedis() (string, error) {
	for _, name := range []string{"redis-server", "valkey-server"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New("redis-server is not installed: " + installAdvice)
}
