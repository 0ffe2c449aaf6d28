package resolvers

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"oncecart/internal/metrics"
	"oncecart/internal/telemetry"
	"oncecart/models"
)

// measureMutation is the middleware of an operation's fields that counts each mutation as its caller saw it.
func measureMutation(ctx context.Context, next graphql.Resolver) (any, error) {
	field := graphql.GetFieldContext(ctx)
	if field.Object != "Mutation" {
		return next(ctx)
	}
	name, began, outcome, replayed := field.Field.Name, time.Now(), "INTERNAL", false
	defer func() { // so that a panic counts too
		metrics.Mutations.WithLabelValues(name, outcome).Observe(time.Since(began).Seconds())
		if replayed {
			metrics.Replays.WithLabelValues(name).Inc()
		}
		telemetry.RequestOf(ctx).NoteMutation(name, outcome, replayed)
	}()
	payload, err := next(ctx)
	outcome, replayed = outcomeOf(payload, err)
	return payload, err
}

func outcomeOf(payload any, err error) (code string, replayed bool) {
	var problems []models.UserError
	if err != nil {
		if denial, ok := errors.AsType[models.AccessError](err); ok {
			return denial.Code, false
		}
		if problems, err = userErrors(err); err != nil {
			return "INTERNAL", false
		}
	} else if value := reflect.Indirect(reflect.ValueOf(payload)); value.Kind() == reflect.Struct {
		if keyed, ok := payload.(models.MutationPayload); ok {
			problems, replayed = keyed.Common().UserErrors, keyed.Common().Replayed
		} else if field := value.FieldByName("UserErrors"); field.IsValid() {
			problems, _ = reflect.TypeAssert[[]models.UserError](field)
		}
	}
	if len(problems) > 0 {
		return string(problems[0].Code), replayed
	}
	return "OK", replayed
}
