//go:build install

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"oncecart/internal/localdb/localdbtest"
)

// Each of these compiles the whole program afresh, so they run by "make check-install" and not with the rest.

func TestInstallFromAnArchive(t *testing.T) {
	dist, unpacked := t.TempDir(), t.TempDir()
	runIn(t, "..", "make", "dist", "DIST="+dist, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	archives, _ := filepath.Glob(filepath.Join(dist, "*.tar.gz"))
	require.Len(t, archives, 1)
	require.FileExists(t, filepath.Join(dist, "SHA256SUMS"))
	runIn(t, unpacked, "tar", "-xzf", archives[0])

	sellsByItself(t, filepath.Join(unpacked, strings.TrimSuffix(filepath.Base(archives[0]), ".tar.gz"), "oncecart"))
}

func TestInstallFromAClone(t *testing.T) {
	checkout, err := filepath.Abs("..")
	require.NoError(t, err)
	clone, bin := t.TempDir(), t.TempDir()
	runIn(t, clone, "git", "clone", "--quiet", "file://"+checkout, ".")
	runIn(t, clone, "env", "GOBIN="+bin, "go", "install", ".")
	commit := runIn(t, clone, "sh", "-c", "git describe --tags --exact-match 2>/dev/null || git rev-parse --short=12 HEAD")
	require.NoError(t, os.RemoveAll(clone))

	program := filepath.Join(bin, "oncecart")
	require.Contains(t, runIn(t, bin, program, "--version"), commit)
	sellsByItself(t, program)
}

func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	process := exec.Command(program, args...)
	process.Dir = dir
	output, err := process.CombinedOutput()
	require.NoError(t, err, string(output))
	return strings.TrimSpace(string(output))
}

// sellsByItself runs the demo shop from an empty directory, on private databases.
func sellsByItself(t *testing.T, program string) {
	dir, err := localdbtest.MakeDir()
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	installed := func(args ...string) *exec.Cmd {
		process := command([]string{"ONCECART_DATA_DIR=" + filepath.Join(dir, "data"), "ONCECART_ADDR=127.0.0.1:0", "ONCECART_ADMIN_TOKEN=" + adminToken}, args...)
		process.Path, process.Dir = program, dir
		return process
	}
	s := &shop{t: t}
	s.use(launch(t, installed("serve", "--demo")))
	s.server.awaitReady()

	buyer, input := s.guest(), orderOf(line(s.variant("5", 10), 1))
	placed, again := buyer.place(input).ok(), buyer.place(input).ok()
	require.True(t, again.replayed())
	require.Equal(t, placed.text("order.id"), again.text("order.id"))
	_, _, playground := s.server.page("/playground")
	require.Contains(t, playground, "PlaceOrder")
	output, err := installed("audit").CombinedOutput()
	require.NoError(t, err, string(output))
}
