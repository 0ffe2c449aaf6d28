package gqlhttp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"oncecart/internal/telemetry"
	"oncecart/models"
)

// Values of extensions.code, beside the schema's ErrorCodes, the access errors and gqlgen's own.
const (
	codeBadRequest    = "BAD_REQUEST"
	codeLimitExceeded = "LIMIT_EXCEEDED"
	codeInternal      = "INTERNAL"
)

func coded(code, format string, args ...any) *gqlerror.Error {
	return &gqlerror.Error{Message: fmt.Sprintf(format, args...), Extensions: map[string]any{"code": code}}
}

// presentError shows the errors that were written for clients, and masks every other.
func presentError(ctx context.Context, err error) *gqlerror.Error {
	original := graphql.DefaultErrorPresenter(ctx, err)
	var shown *gqlerror.Error
	if refusal, ok := errors.AsType[models.Refusal](err); ok {
		shown = presentRefusal(refusal)
	} else if denial, ok := errors.AsType[models.AccessError](err); ok {
		shown = coded(denial.Code, "%s", denial.Message)
	} else if outage := presentOutage(ctx, err); outage != nil {
		shown = outage
	} else if field := graphql.GetFieldContext(ctx); field != nil && field.Args == nil && len(field.Field.Arguments) > 0 {
		// The field's arguments could not be coerced, so its resolver never ran.
		shown = coded(string(models.ErrorCodeInvalidInput), "%s", original.Message)
	} else {
		if ctx.Err() == nil {
			slog.ErrorContext(ctx, "request failed", "path", original.Path.String(), "error", original.Message)
		}
		shown = coded(codeInternal, "Something went wrong on our side. It is safe to send the same request again.")
		shown.Extensions["traceId"] = telemetry.TraceID(ctx)
	}
	shown.Path, shown.Locations = original.Path, original.Locations
	return shown
}

func presentRefusal(refusal models.Refusal) *gqlerror.Error {
	shown := coded(string(refusal[0].Code), "%s", refusal.Error())
	if refusal[0].Retryable() {
		shown.Extensions["retryable"] = true
	}
	if wait := refusal[0].RetryAfterMs; wait != nil {
		shown.Extensions["retryAfterMs"] = *wait
	}
	return shown
}

// refusedByApp answers for a hook's error.
func refusedByApp(ctx context.Context, err error) outcome {
	switch problem := presentError(ctx, err); problem.Extensions["code"] {
	case string(models.ErrorCodeRateLimited):
		return refused(http.StatusTooManyRequests, problem)
	case string(models.ErrorCodeBusy):
		return refused(http.StatusServiceUnavailable, problem)
	case codeInternal:
		return refused(http.StatusInternalServerError, problem)
	default:
		return refused(http.StatusOK, problem)
	}
}

// shed is the answer to a request that there is no room for.
var shed = func() outcome {
	busy := models.Refuse(models.ErrorCodeBusy, "The shop is busy, and did nothing. Send the same request again.").RetryAfter(time.Second)
	answer := refused(http.StatusServiceUnavailable, presentRefusal(busy))
	answer.encoded = answer.encode()
	return answer
}()

// retrySeconds is an error's wait, rounded up for Retry-After.
func retrySeconds(problem *gqlerror.Error) int {
	milliseconds, _ := problem.Extensions["retryAfterMs"].(int32)
	return max(1, (int(milliseconds)+999)/1000)
}

func recoverPanic(_ context.Context, cause any) error {
	return fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
}
