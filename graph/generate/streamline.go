package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/99designs/gqlgen/codegen/config"
	"golang.org/x/tools/imports"
)

const (
	concurrentList = "graphql.MarshalSliceConcurrently(ctx, len(v), 0, false, "
	sequentialList = "marshalInTurn(ctx, len(v), "

	deferredGroup   = "deferred := graphql.NewDeferredGroup(ctx)"
	noDeferredGroup = "var deferred graphql.DeferredGroup"
)

// plainField matches the code for a field that has no arguments, directives or error, and is read straight from its
// object. It captures the value, the function that marshals it, and the name of its GraphQL type.
var plainField = regexp.MustCompile(`return graphql\.ResolveField\(
(?:.*\n){6}\s*func\(ctx context\.Context\) \(any, error\) \{
\s*return (obj\.\w+(?:\(\))?), nil
\s*\},
\s*nil,
.*
\s*return (ec\.marshal[NO](\w+?)2[^(]*)\(ctx, selections, v\)
(?:.*\n){3}\t\)`)

// streamline takes three costs out of gqlgen's output, for which it has no setting.
//
// A list starts a goroutine for each element, though our loaders batch without them. Each field gets a context and
// a trip through the middleware, which a plain scalar has no use for: it cannot fail, and has no children. And each
// object works out its path for @defer, though one that is resolved in turn never defers a field.
func streamline(cfg *config.Config) error {
	files, err := filepath.Glob(filepath.Join(cfg.Exec.Dir(), "*.generated.go"))
	if err != nil {
		return err
	}
	var lists, scalars int
	for _, file := range files {
		code, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		lists += bytes.Count(code, []byte(concurrentList))
		code = bytes.ReplaceAll(code, []byte(concurrentList), []byte(sequentialList))
		code = dropUnusedDeferral(code)
		code = plainField.ReplaceAllFunc(code, func(field []byte) []byte {
			parts := plainField.FindSubmatch(field)
			if definition := cfg.Schema.Types[string(parts[3])]; definition == nil || !definition.IsLeafType() {
				return field
			}
			scalars++
			return fmt.Appendf(nil, "return %s(ctx, field.Selections, %s)", parts[2], parts[1])
		})
		if code, err = imports.Process(file, code, nil); err != nil { // a type may no longer be named
			return err
		}
		if err := os.WriteFile(file, code, 0o644); err != nil {
			return err
		}
	}
	if lists == 0 || scalars == 0 {
		return errors.New("gqlgen's output no longer has the shape that streamline looks for")
	}
	return nil
}

// deferredName appears three times in a function that only makes the group and finds it empty.
var deferredName = regexp.MustCompile(`\bdeferred\b`)

func dropUnusedDeferral(code []byte) []byte {
	separator := []byte("\nfunc ")
	functions := bytes.Split(code, separator)
	for i, function := range functions {
		if len(deferredName.FindAll(function, -1)) == 3 {
			functions[i] = bytes.Replace(function, []byte(deferredGroup), []byte(noDeferredGroup), 1)
		}
	}
	return bytes.Join(functions, separator)
}
