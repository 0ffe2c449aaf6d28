package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
)

const (
	// requestTimeout is a little over the longest that a server waits before it answers BUSY. It is less than a
	// freeze, so a frozen server wakes up to requests that have since been answered elsewhere.
	requestTimeout = 4 * time.Second
	firstBackoff   = 10 * time.Millisecond
	longestBackoff = 500 * time.Millisecond
)

type object = map[string]any

// request is one GraphQL operation. Its one field must be aliased to "it".
type request struct {
	query     string
	variables object
	token     string
	// via pins every try to one server.
	via *server
}

// answer is a final one: the field's value, and OK or the first error's code.
type answer struct {
	gjson.Result
	code string
}

const codeOK = "OK"

func (a answer) ok() bool { return a.code == codeOK }

func (a answer) text(path string) string { return a.Get(path).String() }

// ask follows docs/idempotency.md: after a timeout, a lost connection, a 429 or 5xx, or a retryable error, it sends
// the same request again. Its answer is empty if the run has been aborted.
func (s *stage) ask(ctx context.Context, r request) (final answer) {
	body, _ := json.Marshal(object{"query": r.query, "variables": r.variables}) // maps of strings and numbers always encode
	header := http.Header{"Content-Type": {"application/json"}}
	if r.token != "" {
		header.Set("Authorization", "Bearer "+r.token)
	}
	s.insist(ctx, r.via, "/graphql", header, body, func(response []byte) (retryFor string) {
		final, retryFor = readAnswer(response)
		return retryFor
	})
	if ctx.Err() != nil {
		return answer{}
	}
	return final
}

// readAnswer gives the error's code as the reason to retry, if the answer allows that.
func readAnswer(body []byte) (a answer, retryFor string) {
	response := gjson.ParseBytes(body)
	a = answer{Result: response.Get("data.it"), code: codeOK}
	problem := response.Get("errors.0")
	if problem.Exists() {
		a.Result, problem = problem, problem.Get("extensions")
	} else if problem = a.Get("userErrors.0"); !problem.Exists() {
		return a, ""
	}
	if a.code = problem.Get("code").String(); problem.Get("retryable").Bool() {
		return a, a.code
	}
	return a, ""
}

// insist posts until it has an answer in which read finds no reason to retry. If none comes it aborts the run.
func (s *stage) insist(ctx context.Context, via *server, path string, header http.Header, body []byte, read func([]byte) (retryFor string)) {
	var last *server
	for backoff, deadline := firstBackoff, time.Now().Add(patience); ; backoff = min(2*backoff, longestBackoff) {
		if last = s.pickServer(last); via != nil {
			last = via
		}
		response, retryFor := s.post(ctx, last, path, header, body)
		if retryFor == "" {
			if retryFor = read(response); retryFor == "" {
				return
			}
		}
		s.history.countRetry(retryFor)
		if time.Now().After(deadline) {
			s.abort(fmt.Errorf("no final answer within %s (%s) to %s", patience, retryFor, body))
		}
		if !pause(ctx, backoff/2+rand.N(backoff/2)) {
			return
		}
	}
}

// pickServer is a load balancer: of two servers other than the one that just failed, it takes the less busy.
func (s *stage) pickServer(failed *server) *server {
	skipped := rand.IntN(serverCount)
	for i, server := range s.servers {
		if server == failed {
			skipped = i
		}
	}
	a, b := s.servers[(skipped+1)%serverCount], s.servers[(skipped+2)%serverCount]
	if a.url.Load() == nil || b.url.Load() != nil && b.inFlight.Load() < a.inFlight.Load() {
		return b
	}
	return a
}

func (s *stage) post(ctx context.Context, to *server, path string, header http.Header, body []byte) (_ []byte, retryFor string) {
	url := to.url.Load()
	if url == nil {
		return nil, "no server"
	}
	to.inFlight.Add(1)
	defer to.inFlight.Add(-1)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, *url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err.Error()
	}
	request.Header = header
	response, err := s.http.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(response.Body)
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, "timeout"
	case err != nil:
		return nil, "lost connection"
	case response.StatusCode == http.StatusTooManyRequests, response.StatusCode >= http.StatusInternalServerError:
		return nil, fmt.Sprint("HTTP ", response.StatusCode)
	default:
		return body, ""
	}
}
