package repo

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRowLocksAreTakenInOneFile(t *testing.T) {
	locking := regexp.MustCompile(`FOR (NO KEY |KEY )?(UPDATE|SHARE)|\.For\("`)
	files, err := filepath.Glob("*.go")
	require.NoError(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		require.True(t, strings.HasPrefix(file, "locks") || !locking.Match(text), "%s locks rows: move that to locks.go", file)
	}
}
