package main

import (
	"fmt"

	"oncecart/graph"
)

type schemaCommand struct{}

func (schemaCommand) Run() error {
	sdl, err := graph.SDL()
	if err == nil {
		_, err = fmt.Print(sdl)
	}
	return err
}
