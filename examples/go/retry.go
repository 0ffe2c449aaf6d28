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
		if err != nil {
			again, asked := transient(err)
			if !again {
				return nil, err
			}
			wait += asked
		} else {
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
// wait is how long the server asked us to stay away.
func transient(err error) (again bool, wait time.Duration) {
	problems, answered := errors.AsType[gqlerror.List](err)
	if refused, ok := errors.AsType[*graphql.HTTPError](err); ok {
		problems, again = refused.Response.Errors, refused.StatusCode == http.StatusTooManyRequests || refused.StatusCode >= 500
	} else if !answered {
		return true, 0
	}
	if len(problems) == 0 {
		return again, 0
	}
	details := problems[0].Extensions
	milliseconds, _ := details["retryAfterMs"].(float64)
	return again || details["retryable"] == true || details["code"] == "INTERNAL", time.Duration(milliseconds) * time.Millisecond
}
