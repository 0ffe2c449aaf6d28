package localdb

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

const (
	databaseName = "oncecart"
	databaseUser = "oncecart"
)

// A cluster is PostgreSQL's files, with the programs and the account that can open them.
type cluster struct {
	dir     string
	exists  bool
	binDir  string
	account account
}

// findCluster writes nothing. An existing cluster needs its own major version; a new one takes the newest.
func findCluster(ctx context.Context, dataDir string) (*cluster, error) {
	binDirs, err := findPostgres(ctx)
	if err != nil {
		return nil, err
	}
	installed := slices.Sorted(maps.Keys(binDirs))
	c := &cluster{dir: filepath.Join(dataDir, "postgres"), binDir: binDirs[slices.Max(installed)]}
	if c.account, err = accountFor(c.dir); err != nil {
		return nil, err
	}
	if _, err := os.Lstat(c.dir); errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}

	versionFile, err := os.ReadFile(filepath.Join(c.dir, "data", "PG_VERSION"))
	if err != nil {
		return nil, fmt.Errorf("%s is not a cluster that oncecart can open: %w", c.dir, err)
	}
	version := strings.TrimSpace(string(versionFile))
	major, _ := strconv.Atoi(version) // Anything but a number matches no installation.
	if c.exists, c.binDir = true, binDirs[major]; c.binDir == "" {
		return nil, fmt.Errorf("%w: it needs PostgreSQL %s and this machine has %v. Install that version, "+
			"convert the cluster with pg_upgrade, or choose another directory with ONCECART_DATA_DIR",
			ErrOtherMajor, version, installed)
	}
	return c, nil
}

// prepare creates the cluster if there is none, and returns its password.
func (c *cluster) prepare(ctx context.Context) (string, error) {
	if !c.exists {
		// Built aside and renamed, so that an interrupted first start leaves no half-made cluster.
		staging := c.dir + ".new"
		if err := os.RemoveAll(staging); err != nil {
			return "", err
		}
		if err := c.initialize(ctx, staging); err != nil {
			return "", errors.Join(err, os.RemoveAll(staging))
		}
		if err := errors.Join(os.Rename(staging, c.dir), syncPath(filepath.Dir(c.dir))); err != nil {
			return "", err
		}
	}
	password, err := os.ReadFile(filepath.Join(c.dir, "password"))
	return strings.TrimSpace(string(password)), err
}

func (c *cluster) initialize(ctx context.Context, dir string) error {
	passwordFile := filepath.Join(dir, "password")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(passwordFile, []byte(rand.Text()+"\n"), 0o600); err != nil {
		return err
	}
	if err := errors.Join(syncPath(passwordFile), c.account.own(passwordFile), c.account.own(dir)); err != nil {
		return err
	}
	if err := c.run(ctx, dir, "", "/bin/sh", "-c", `cd "$0"`, c.childPath(dir)); err != nil {
		return fmt.Errorf("the unprivileged account that runs PostgreSQL cannot enter it; "+
			"choose a directory such as %s with ONCECART_DATA_DIR: %w", DefaultDir(), err)
	}

	// Sorting by bytes is fast and survives upgrades of the C library. Case and word characters follow Unicode.
	characters := "C.UTF-8"
	if runtime.GOOS == "darwin" {
		characters = "en_US.UTF-8"
	}
	data := c.childPath(dir) + "/data"
	err := c.run(ctx, dir, "", filepath.Join(c.binDir, "initdb"), "--pgdata", data,
		"--username", databaseUser, "--pwfile", c.childPath(dir)+"/password", "--auth", "scram-sha-256",
		"--encoding", "UTF8", "--locale", "C", "--lc-ctype", characters)
	if err != nil {
		return err
	}
	return c.run(ctx, dir, "CREATE DATABASE "+databaseName+"\n",
		filepath.Join(c.binDir, "postgres"), "--single", "-D", data, "-c", "exit_on_error=on", "postgres")
}

// childPath is how a child that has dir open as descriptor 3 names it. On Linux the descriptor lets an account that
// we dropped to reach a directory below one that it cannot enter, such as root's home.
func (c *cluster) childPath(dir string) string {
	if c.account.credential != nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/3"
	}
	return dir
}

// run runs a program to its end, with dir open as descriptor 3.
func (c *cluster) run(ctx context.Context, dir, input, program string, args ...string) error {
	opened, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer opened.Close()
	cmd := c.account.command(ctx, program, args...)
	cmd.Stdin, cmd.ExtraFiles = strings.NewReader(input), []*os.File{opened}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, errors.Join(ctx.Err(), err), output)
	}
	return nil
}

func syncPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
