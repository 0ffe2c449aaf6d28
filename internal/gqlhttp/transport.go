package gqlhttp

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

const (
	maxBodyBytes = 1 << 20

	plainJSON   = "application/json"
	graphQLJSON = "application/graphql-response+json"
)

// transport is GraphQL over HTTP. gqlgen's own has no limit on the body, echoes a malformed one, and
// encodes every answer a second time.
type transport struct{}

func (transport) Supports(*http.Request) bool { return true }

func (transport) Do(w http.ResponseWriter, r *http.Request, executor graphql.GraphExecutor) {
	mediaType, refused := plainJSON, http.StatusOK
	if strings.Contains(r.Header.Get("Accept"), graphQLJSON) {
		mediaType, refused = graphQLJSON, http.StatusBadRequest
	}
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")

	params, status, problem := readParams(w, r)
	if problem != nil {
		respond(w, status, &graphql.Response{Errors: gqlerror.List{problem}})
		return
	}
	operation, problems := executor.CreateOperationContext(r.Context(), params)
	if problems != nil {
		respond(w, refused, &graphql.Response{Errors: problems})
		return
	}
	next, ctx := executor.DispatchOperation(r.Context(), operation)
	if response := next(ctx); response != nil { // nil once the client has gone
		respond(w, http.StatusOK, response)
	}
}

func readParams(w http.ResponseWriter, r *http.Request) (*graphql.RawParams, int, *gqlerror.Error) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return nil, http.StatusMethodNotAllowed, coded(codeBadRequest, "Send GraphQL by POST.")
	}
	// A cross-site form cannot send this type.
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType != plainJSON {
		return nil, http.StatusUnsupportedMediaType, coded(codeBadRequest, "Content-Type must be %s.", plainJSON)
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, http.StatusRequestEntityTooLarge, coded(codeLimitExceeded, "The request body is over the limit of %d bytes.", maxBodyBytes)
	}
	params := &graphql.RawParams{}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	if err != nil || decoder.Decode(params) != nil {
		return nil, http.StatusBadRequest, coded(codeBadRequest, `The body must be a JSON object with "query" and, if needed, "variables" and "operationName".`)
	}
	params.Headers = r.Header
	return params, 0, nil
}

// respond leaves "data" out if the operation never started, as the GraphQL specification asks.
func respond(w http.ResponseWriter, status int, response *graphql.Response) {
	body := append(make([]byte, 0, len(response.Data)+len(`{"data":}`)), '{')
	if len(response.Errors) > 0 {
		problems, _ := json.Marshal(response.Errors) // they hold only strings and numbers
		body = append(append(append(body, `"errors":`...), problems...), ',')
	}
	if response.Data != nil {
		body = append(append(append(body, `"data":`...), response.Data...), ',')
	}
	body[len(body)-1] = '}'
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body)
}
