package e2e

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// obj is a GraphQL input object, or an operation's variables.
type obj = map[string]any

var httpClient = &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

var schema = sync.OnceValue(func() *ast.Schema {
	files, _ := filepath.Glob("../graph/*.graphqls")
	var sources []*ast.Source
	for _, file := range files {
		text, _ := os.ReadFile(file)
		sources = append(sources, &ast.Source{Name: file, Input: string(text)})
	}
	return gqlparser.MustLoadSchema(sources...)
})

// client is a caller of one server. It is safe to use from many goroutines.
type client struct {
	t      testing.TB
	server *server
	token  string
}

func (c client) as(token string) client    { c.token = token; return c }
func (c client) via(server *server) client { c.server = server; return c }

// answer is a response, seen from its first field in "data".
type answer struct {
	gjson.Result
	t      testing.TB
	status int
	body   gjson.Result
}

func answerOf(t testing.TB, status int, body string) answer {
	parsed := gjson.Parse(body)
	return answer{Result: parsed.Get("data.@values.0"), t: t, status: status, body: parsed}
}

// send calls /graphql with the client's token. header replaces any of the usual ones.
func (c client) send(method, urlQuery string, body []byte, header http.Header) (*http.Response, error) {
	request, err := http.NewRequest(method, c.server.url+"/graphql?"+urlQuery, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	maps.Copy(request.Header, header)
	return httpClient.Do(request)
}

// post gives the code NO_ANSWER for a lost connection.
func (c client) post(body []byte) answer {
	response, err := c.send(http.MethodPost, "", body, nil)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(response.Body)
	}
	if err != nil {
		return answerOf(c.t, 0, fmt.Sprintf(`{"errors":[{"message":%q,"extensions":{"code":"NO_ANSWER"}}]}`, err))
	}
	return answerOf(c.t, response.StatusCode, string(body))
}

func (c client) query(query string, variables ...obj) answer {
	body, err := json.Marshal(obj{"query": query, "variables": append(variables, nil)[0]})
	assert.NoError(c.t, err)
	return c.post(body)
}

// mutate sends a mutation once, under a new key unless the input has one. selection adds to the common fields.
func (c client) mutate(name string, input obj, selection string) answer {
	field := schema().Mutation.Fields.ForName(name)
	inputType := field.Arguments.ForName("input").Type
	if schema().Types[inputType.Name()].Fields.ForName("clientMutationId") != nil {
		input, selection = keyed(input), "clientMutationId replayed "+selection
	}
	return c.query(fmt.Sprintf(`mutation($input: %s) { %s(input: $input) { %s userErrors { code message field variantId retryable } } }`,
		inputType, name, selection), obj{"input": input})
}

// insist is mutate as the docs tell clients to do it: it retries with the same key until the answer is final.
func (c client) insist(name string, input obj, selection string) answer {
	input = keyed(input)
	return retried(func() answer { return c.mutate(name, input, selection) })
}

func retried(send func() answer) (last answer) {
	for range 30 {
		if last = send(); !last.Get("userErrors.0.retryable").Bool() {
			break
		}
	}
	return last
}

// keyed is the input with a new key, unless it has one.
func keyed(input obj) obj { return with(obj{"clientMutationId": rand.Text()}, input) }

// with is a copy of an input with some fields replaced.
func with(input, changes obj) obj {
	changed := maps.Clone(input)
	maps.Copy(changed, changes)
	return changed
}

func (a answer) text(path string) string { return a.Get(path).String() }
func (a answer) int(path string) int     { return int(a.Get(path).Int()) }
func (a answer) replayed() bool          { return a.Get("replayed").Bool() }

// texts lists the values at a path such as "nodes.#.id".
func (a answer) texts(path string) []string {
	texts := []string{}
	for _, value := range a.Get(path).Array() {
		texts = append(texts, value.String())
	}
	return texts
}

// code is the first top-level error's code, else the first user error's, else "OK".
func (a answer) code() string {
	if problem := a.body.Get("errors.0"); problem.Exists() {
		return problem.Get("extensions.code").String()
	}
	if code := a.text("userErrors.0.code"); code != "" {
		return code
	}
	return "OK"
}

func (a answer) is(code string) answer {
	a.t.Helper()
	require.Equal(a.t, code, a.code(), a.body.Raw)
	return a
}

func (a answer) ok() answer {
	a.t.Helper()
	return a.is("OK")
}

// at asserts which input the first user error blames.
func (a answer) at(field ...string) answer {
	a.t.Helper()
	require.Equal(a.t, field, a.texts("userErrors.0.field"), a.body.Raw)
	return a
}

// race makes the calls at once, up to as many in flight as a busy storefront would have.
func race(count int, call func(i int) answer) []answer {
	answers := make([]answer, count)
	start, inFlight := make(chan struct{}), make(chan struct{}, 256)
	var calls sync.WaitGroup
	for i := range answers {
		calls.Go(func() {
			<-start
			inFlight <- struct{}{}
			answers[i] = call(i)
			<-inFlight
		})
	}
	close(start)
	calls.Wait()
	return answers
}

// tally counts answers by their code.
func tally(answers []answer) map[string]int { return tallyBy(answers, answer.code) }

func tallyBy[K comparable](answers []answer, key func(answer) K) map[K]int {
	counts := map[K]int{}
	for _, answer := range answers {
		counts[key(answer)]++
	}
	return counts
}
