// Package playground serves GraphiQL with the example operations open. gqlgen's page cannot open tabs.
package playground

import (
	_ "embed"
	"html/template"
	"net/http"

	"oncecart/examples"
)

//go:embed playground.html
var source string

var page = template.Must(template.New("playground").Parse(source))

// Serve writes the page.
func Serve(w http.ResponseWriter, _ *http.Request) {
	operations := make([]string, len(examples.Tour))
	for i, name := range examples.Tour {
		text, _ := examples.Operations.ReadFile("operations/" + name + ".graphql") // a test runs the tour
		operations[i] = string(text)
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = page.Execute(w, operations)
}
