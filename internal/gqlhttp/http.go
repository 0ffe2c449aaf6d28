package gqlhttp

import (
	"bytes"
	"encoding/json"
	"errors"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzhttp"
)

const (
	maxBodyBytes = 1 << 20
	// minCompressedBytes is about one packet. A shorter answer would arrive no sooner for being compressed.
	minCompressedBytes = 1400

	plainJSON   = "application/json"
	graphQLJSON = "application/graphql-response+json"
	eventStream = "text/event-stream"
)

var compress, _ = gzhttp.NewWrapper(gzhttp.EnableZstd(false)) // fails only on a bad option

func (h *Handler) serveRequest(w http.ResponseWriter, r *http.Request, client Client) {
	c := call{client: client, mayStream: accepts(r, eventStream)}
	var result outcome
	switch r.Method {
	case http.MethodGet:
		w.Header().Set("Cache-Control", "no-store")
		c.text, c.decode = []byte(r.URL.RawQuery), paramsFromURL
	case http.MethodPost:
		c.text, result = readBody(w, r)
		c.decode, c.mayWrite = paramsFromJSON, true
	default:
		result = refused(http.StatusMethodNotAllowed, coded(codeBadRequest, "Send GraphQL by POST, or a query by GET."))
	}
	if result.empty() {
		result = h.run(r.Context(), c)
	}

	onlyEvents := c.mayStream && !accepts(r, plainJSON) && !accepts(r, graphQLJSON)
	if result.subscription != nil || onlyEvents && (result.status == http.StatusOK || result.status == statusInvalid) {
		h.sendEvents(w, r, result)
	} else {
		respond(w, r, result)
	}
}

func accepts(r *http.Request, mediaType string) bool {
	return strings.Contains(r.Header.Get("Accept"), mediaType)
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, outcome) {
	// A cross-site form cannot send this type.
	if contentType := r.Header.Get("Content-Type"); contentType != plainJSON {
		if mediaType, _, _ := mime.ParseMediaType(contentType); mediaType != plainJSON {
			return nil, refused(http.StatusUnsupportedMediaType, coded(codeBadRequest, "Content-Type must be %s.", plainJSON))
		}
	}
	// The stated length is believed only so far, since stating one costs the client nothing.
	body := bytes.NewBuffer(make([]byte, 0, min(r.ContentLength, bytesPerPlace)+bytes.MinRead))
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, refused(http.StatusRequestEntityTooLarge, coded(codeLimitExceeded, "The request body is over the limit of %d bytes.", maxBodyBytes))
	} else if err != nil {
		return nil, refused(http.StatusBadRequest, coded(codeBadRequest, "The request body did not arrive whole."))
	}
	return body.Bytes(), outcome{}
}

func respond(w http.ResponseWriter, r *http.Request, result outcome) {
	contentType, invalid := plainJSON+"; charset=utf-8", http.StatusOK
	if accepts(r, graphQLJSON) {
		contentType, invalid = graphQLJSON+"; charset=utf-8", http.StatusBadRequest
	}
	status, header, body := result.status, w.Header(), result.encode()
	switch status {
	case statusInvalid:
		status = invalid
	case http.StatusMethodNotAllowed:
		header.Set("Allow", "GET, POST")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set("Retry-After", strconv.Itoa(retrySeconds(result.errors[0])))
	}
	header.Set("Content-Type", contentType)
	if len(body) < minCompressedBytes { // net/http states the length of so short a body
		write(w, status, body)
		return
	}
	header.Set("Content-Length", strconv.Itoa(len(body)))
	compress(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { write(w, status, body) })).ServeHTTP(w, r)
}

func write(w http.ResponseWriter, status int, body []byte) {
	w.WriteHeader(status)
	_, _ = w.Write(body) // nothing more can be done for a client that has gone
}

// encode leaves "data" out if the operation never started, as the GraphQL specification asks.
func (o outcome) encode() []byte {
	if o.encoded != nil {
		return o.encoded
	}
	body := append(make([]byte, 0, len(o.data)+len(`{"data":}`)), '{')
	if len(o.errors) > 0 {
		problems, _ := json.Marshal(o.errors) // they hold only strings and numbers
		body = append(append(append(body, `"errors":`...), problems...), ',')
	}
	if o.data != nil {
		body = append(append(append(body, `"data":`...), o.data...), ',')
	}
	body[len(body)-1] = '}'
	return body
}
