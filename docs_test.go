package main

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"

	"oncecart/graph"
	"oncecart/models"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the docs")

const generatedMark = "<!-- The rest is written by \"make docs\". -->\n"

func requireGenerated(t *testing.T, path, want string) {
	t.Helper()
	page, err := os.ReadFile(path)
	require.NoError(t, err)
	written, generated, marked := strings.Cut(string(page), generatedMark)
	require.True(t, marked)
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(written+generatedMark+want), 0o600))
		return
	}
	require.Equal(t, want, generated, `run "make docs"`)
}

func TestDocsListEveryMutationsPolicy(t *testing.T) {
	policies, err := graph.Policies()
	require.NoError(t, err)
	table := "\n| Policy | Mutations |\n|---|---|\n"
	for _, policy := range models.AllLockPolicy {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(policies)), func(name string) bool { return policies[name] != policy })
		table += fmt.Sprintf("| %s | `%s` |\n", policy, strings.Join(names, "`, `"))
	}
	requireGenerated(t, "docs/locking.md", table)
}

func TestDocsListEverySetting(t *testing.T) {
	app := kong.Must(&commandLine{}, kong.Vars{"dataDir": "", "version": ""}).Model
	serve := app.Children[slices.IndexFunc(app.Children, func(command *kong.Node) bool { return command.Name == "serve" })]
	var groups []string
	rows := map[string]string{}
	for _, setting := range slices.Concat(app.Flags, serve.Flags) {
		if len(setting.Envs) == 0 {
			continue
		}
		group := cmp.Or(setting.Group, &kong.Group{Title: "General"}).Title
		if rows[group] == "" {
			groups = append(groups, group)
		}
		rows[group] += fmt.Sprintf("| `%s` | %s | %s |\n", setting.Envs[0], setting.Default, setting.Help)
	}
	var tables strings.Builder
	for _, group := range groups {
		fmt.Fprintf(&tables, "\n## %s\n\n| Variable | Default | |\n|---|---|---|\n%s", group, rows[group])
	}
	requireGenerated(t, "docs/configuration.md", tables.String())
}
