package main

import (
	"bytes"
	"os"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
)

// writeSDL joins the schema's files into the one document that clients take.
func writeSDL(sources []*ast.Source) error {
	schema, err := gqlparser.LoadSchema(sources...)
	if err != nil {
		return err
	}
	sdl := bytes.NewBufferString("# Generated from graph/*.graphqls by `go generate .`. Do not edit.\n\n")
	formatter.NewFormatter(sdl, formatter.WithIndent("  ")).FormatSchema(schema)
	return os.WriteFile("schema.generated.graphql", sdl.Bytes(), 0o644)
}
