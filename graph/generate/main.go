// Command generate writes the schema as one file, and runs gqlgen with the conventions that its configuration cannot state.
package main

import (
	"log"
	"slices"

	"github.com/99designs/gqlgen/api"
	"github.com/99designs/gqlgen/codegen"
	"github.com/99designs/gqlgen/codegen/config"
)

func main() {
	cfg, err := config.LoadConfigFromDefaultLocations()
	if err != nil {
		log.Fatal(err)
	}
	if err := writeSDL(cfg.Sources); err != nil {
		log.Fatal(err)
	}
	if err := api.Generate(cfg, api.AddPlugin(conventions{})); err != nil {
		log.Fatal(err)
	}
	if err := streamline(cfg); err != nil {
		log.Fatal(err)
	}
}

type conventions struct{}

func (conventions) Name() string { return "conventions" }

// MutateConfig binds every Node's id to its GlobalID method, which leaves ID to the row's key.
func (conventions) MutateConfig(cfg *config.Config) error {
	for name, definition := range cfg.Schema.Types {
		if name != "Node" && !slices.Contains(definition.Interfaces, "Node") {
			continue
		}
		model := cfg.Models[name]
		if model.Fields == nil {
			model.Fields = map[string]config.TypeMapField{}
		}
		model.Fields["id"] = config.TypeMapField{FieldName: "GlobalID"}
		cfg.Models[name] = model
	}
	return nil
}

// GenerateCode resolves an object's fields in turn. Our loaders batch without waiting for other
// goroutines, so one per field would be pure cost.
func (conventions) GenerateCode(data *codegen.Data) error {
	for _, object := range data.Objects {
		object.DisableConcurrency = true
	}
	return nil
}
