// Package demo serves the demo shop: static files that use nothing but the public API.
package demo

import (
	"embed"
	"net/http"
)

//go:embed site
var site embed.FS

// policy lets a page load only its own files and call only its own server. With Trusted Types required and no
// policy allowed to make one, the browser refuses to turn any string into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Mount adds the shop at /, the flash sale at /rush, and their files under /demo/.
func Mount(mux *http.ServeMux) {
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { serve(w, r, "shop.html") })
	mux.HandleFunc("GET /rush", func(w http.ResponseWriter, r *http.Request) { serve(w, r, "rush.html") })
	mux.HandleFunc("GET /demo/{file}", func(w http.ResponseWriter, r *http.Request) { serve(w, r, r.PathValue("file")) })
}

func serve(w http.ResponseWriter, r *http.Request, file string) {
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, site, "site/"+file)
}
