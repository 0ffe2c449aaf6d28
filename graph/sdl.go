package graph

import (
	"strings"

	"github.com/vektah/gqlparser/v2/formatter"
)

// SDL is the whole schema as one document, with the descriptions that introspection shows.
func SDL() (string, error) {
	if _, err := Policies(); err != nil {
		return "", err
	}
	var sdl strings.Builder
	formatter.NewFormatter(&sdl, formatter.WithIndent("  ")).FormatSchema(parsedSchema)
	return sdl.String(), nil
}
