package localdb

import (
	"context"
	"errors"
	"fmt"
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
	binDirs := map[int]string{}
	for _, initdb := range copiesOf("initdb") {
		initdb, err := filepath.EvalSymlinks(initdb)
		if err != nil {
			continue
		}
		// A client-only installation has initdb and no server.
		binDir := filepath.Dir(initdb)
		if major := majorOf(ctx, filepath.Join(binDir, "postgres")); major != 0 && binDirs[major] == "" {
			binDirs[major] = binDir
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

// copiesOf lists the paths at which one of PostgreSQL's programs is installed.
func copiesOf(name string) (paths []string) {
	for _, pattern := range postgresPatterns {
		matches, _ := filepath.Glob(filepath.Join(filepath.Dir(pattern), name)) // Fails only on a malformed pattern.
		paths = append(paths, matches...)
	}
	if onPath, err := exec.LookPath(name); err == nil {
		paths = append(paths, onPath)
	}
	return paths
}

// majorOf is a program's major version, or 0 if it does not run.
func majorOf(ctx context.Context, program string) (major int) {
	version, _ := exec.CommandContext(ctx, program, "--version").Output()
	if match := majorInVersion.FindSubmatch(version); match != nil {
		major, _ = strconv.Atoi(string(match[1]))
	}
	return major
}

func findRedis() (string, error) {
	for _, name := range []string{"redis-server", "valkey-server"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New("redis-server is not installed: " + installAdvice)
}

// FindClient returns a client program, such as pg_dump, for a server of this major version: its own if that is
// installed, and otherwise the next newer.
func FindClient(ctx context.Context, name string, major int) (string, error) {
	best, bestMajor := "", 0
	for _, program := range copiesOf(name) {
		if installed := majorOf(ctx, program); installed >= major && (best == "" || installed < bestMajor) {
			best, bestMajor = program, installed
		}
	}
	if best != "" {
		return best, nil
	}
	return "", errors.Join(ctx.Err(), fmt.Errorf("%s %d or later is not installed (apt: postgresql-client-%[2]d)", name, major))
}
