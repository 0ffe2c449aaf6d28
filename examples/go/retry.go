package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/Khan/genqlient/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

const maxTries = 8

// errNoFinalAnswer is not a refusal: the write may have happened. Keep its input, key and all, and send it again later.
var errNoFinalAnswer = errors.New("no final answer")

// untilFinal repeats one request until it succeeds or is refused for good. A query has no refusals, and passes nil.
func untilFinal[R any](send func() (*R, error), refusals func(*R) []Refusal) (*R, error) {
	for tries := 1; ; tries++ {
		wait := rand.N(200 * time.Millisecond << tries)
		response, err := send()
		if err != nil && !transient(err) {
			return nil, err
		}
		if err == nil {
			if refusals == nil || len(refusals(response)) == 0 {
				return response, nil
			}
			refusal := refusals(response)[0]
			if err = fmt.Errorf("%s: %s", refusal.Code, refusal.Message); !refusal.Retryable {
				return nil, err
			}
			if refusal.RetryAfterMs != nil {
				wait += time.Duration(*refusal.RetryAfterMs) * time.Millisecond
			}
		}
		if tries == maxTries {
			return nil, fmt.Errorf("%w: %w", errNoFinalAnswer, err)
		}
		time.Sleep(wait)
	}
}

// transient is true of a timeout, a lost connection, a 429 or 5xx, a fault on the server, and an error that says it is retryable.
func transient(err error) bool {
	if refused, ok := errors.AsType[*graphql.HTTPError](err); ok {
		return refused.StatusCode == http.StatusTooManyRequests || refused.StatusCode >= 500
	}
	if problems, ok := errors.AsType[gqlerror.List](err); ok {
		return problems[0].Extensions["retryable"] == true || problems[0].Extensions["code"] == "INTERNAL"
	}
	return true
}
