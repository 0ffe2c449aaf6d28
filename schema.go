package main

import (
	_ "embed"
	"fmt"
)

//go:embed schema.generated.graphql
var sdl string

type schemaCommand struct{}

func (schemaCommand) Run() error {
	_, err := fmt.Print(sdl)
	return err
}
