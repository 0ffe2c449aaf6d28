package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/99designs/gqlgen/codegen/config"
	"github.com/vektah/gqlparser/v2/ast"
	"golang.org/x/tools/imports"
)

// A rewrite takes a cost out of gqlgen's output, for which it has no setting.
type rewrite struct {
	pattern     *regexp.Regexp
	replacement string
	// only, if set, picks among the matches by their groups.
	only func(groups [][]byte) bool
}

func rewritesFor(schema *ast.Schema) []rewrite {
	return []rewrite{
		// A list starts a goroutine for each element, though our loaders batch without them.
		{pattern: regexp.MustCompile(`graphql\.MarshalSliceConcurrently\(ctx, len\(v\), 0, false, `), replacement: `marshalInTurn(ctx, len(v), `},

		// An object is ready for goroutines and @defer, though one that is resolved in turn has neither.
		{pattern: regexp.MustCompile(`graphql\.NewFieldSet\(fields\)\n\tdeferred := .*`), replacement: `newObject(fields)`},
		{pattern: regexp.MustCompile(`\tout\.Dispatch\(ctx\)\n`)},
		{pattern: regexp.MustCompile(`\tif n := len\(deferred\.Defers\).*\n.*\n.*\n\t}\n`)},

		// Each field gets a context and a trip through the middleware. A scalar or a Money that is read straight from
		// its object has no use for them: it cannot fail, and nor can anything under it. Money's resolvers only format.
		{pattern: regexp.MustCompile(`return (ec\.Resolvers\.Money\(\)\..*)`), replacement: `return infallible($1), nil`},
		{
			pattern: regexp.MustCompile(`return graphql\.ResolveField\(
(?:.*\n){6}\s*func\(ctx context\.Context\) \(any, error\) \{
\s*return (obj\.\w+(?:\(\))?|infallible\(.*\)), nil
\s*\},
\s*nil,
.*
\s*return (ec\.marshal[NO](\w+?)2[^(]*)\(ctx, selections, v\)
(?:.*\n){3}\t\)`),
			replacement: `return $2(ctx, field.Selections, $1)`,
			only: func(groups [][]byte) bool {
				definition := schema.Types[string(groups[3])]
				return definition != nil && (definition.IsLeafType() || definition.Name == "Money")
			},
		},

		// Each part of an input gets a path, in case of an error.
		{pattern: regexp.MustCompile(`graphql\.WithPathContext\(ctx, graphql\.NewPathWithField\((".*")\)\)`), replacement: `&inputPath{Context: ctx, field: $1}`},
		{pattern: regexp.MustCompile(`graphql\.WithPathContext\(ctx, graphql\.NewPathWithIndex\(i\)\)`), replacement: `&inputPath{Context: ctx, index: i}`},
		// An input is copied to take its defaults, even if it has none.
		{pattern: regexp.MustCompile(`asMap := .*\n\tfor k, v := range obj.*\n.*\n\t}\n\n\tfieldsInOrder`), replacement: "asMap := obj.(map[string]any)\n\tfieldsInOrder"},
	}
}

// streamline fails if a rewrite finds nothing, as after an upgrade of gqlgen.
func streamline(cfg *config.Config) error {
	files, err := filepath.Glob(filepath.Join(cfg.Exec.Dir(), "*.generated.go"))
	if err != nil {
		return err
	}
	rewrites := rewritesFor(cfg.Schema)
	used := make([]bool, len(rewrites))
	for _, file := range files {
		code, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		for i, rewrite := range rewrites {
			before := code
			code = rewrite.apply(code)
			used[i] = used[i] || !bytes.Equal(code, before)
		}
		if code, err = imports.Process(file, code, nil); err != nil { // a package may no longer be named
			return err
		}
		if err := os.WriteFile(file, code, 0o644); err != nil {
			return err
		}
	}
	for i, rewrite := range rewrites {
		if !used[i] {
			return fmt.Errorf("gqlgen's output no longer has %s", rewrite.pattern)
		}
	}
	return nil
}

func (r rewrite) apply(code []byte) []byte {
	return r.pattern.ReplaceAllFunc(code, func(match []byte) []byte {
		if r.only != nil && !r.only(r.pattern.FindSubmatch(match)) {
			return match
		}
		return r.pattern.ReplaceAll(match, []byte(r.replacement))
	})
}
