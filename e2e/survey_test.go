package e2e

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
)

// The survey times each operation for a lone client, in a new shop or in the one at SURVEY_DATABASE_URL, which it
// changes. The benchmark's large-shop workload compares its times at three sizes.

// An operation prepares whatever one call needs, which is not timed, and returns the call.
type operation[Shop any] = func(Shop) (call func())

func BenchmarkOperations(b *testing.B) {
	requireWholeSurvey(b)
	s := surveyedShop(b, "ONCECART_DEMO=true")
	s.use(s.start())
	timeEach(b, keyedMutations(), s.in)
	timeEach(b, surveyedQueries(s), s.in)
	timeEach(b, surveyedSubscriptions, s.in)
	timeEach(b, surveyedCommands(), s.in)

	// Some specimens need a shop with test payments, and one that may not reach loopback.
	s.server.stop(syscall.SIGTERM)
	office := newPostOffice(b)
	connected := shopOn(b, s.databaseURL, append(office.env, "REDIS_URL="+servers.RedisURL, allowLoopback)...).startWithStripe()
	timeEach(b, surveyedCredentials, func(t testing.TB) mailingShop { return mailingShop{connected.in(t), office} })
	timeEach(b, surveyedWebhooks, func(t testing.TB) stripeShop { return stripeShop{connected.in(t), connected.fake} })
}

// BenchmarkBulk times what reads the whole shop. Run it with -benchtime=1x.
func BenchmarkBulk(b *testing.B) {
	s, file := surveyedShop(b), filepath.Join(b.TempDir(), "shop.dump")
	s.use(s.start())
	export := func(what string) operation[*shop] {
		return func(s *shop) func() { return func() { require.NoError(s.t, command(s.env, "export", what).Run()) } }
	}
	timeEach(b, map[string]operation[*shop]{
		"oncecart:audit":           running("audit"),
		"oncecart:export-orders":   export("orders"),
		"oncecart:export-products": export("products"),
		"oncecart:backup": func(s *shop) func() {
			require.NoError(s.t, os.RemoveAll(file))
			return running("backup", file)(s)
		},
		"oncecart:restore": func(s *shop) func() { return running("restore", file)(shopOn(s.t, newDatabase(s.t, "template1"))) },
		bulkQuery: func(s *shop) func() {
			return func() {
				if audit := s.staff.query("{ audit { breaches } }"); audit.code() != "OK" {
					s.server.faulty = true
					s.t.Skip("the schema tells a large shop to use the command: ", audit.body.Raw)
				}
			}
		},
	}, s.in)
}

func TestSurveyLeavesOutNoRootField(t *testing.T) { requireWholeSurvey(t) }

func requireWholeSurvey(t testing.TB) {
	for root, timed := range map[*ast.Definition][]string{
		schema().Query:        append(names(queries), bulkQuery),
		schema().Mutation:     append(names(specimens), names(surveyedCredentials)...),
		schema().Subscription: names(surveyedSubscriptions),
	} {
		for _, field := range root.Fields {
			if !strings.HasPrefix(field.Name, "__") {
				require.Contains(t, timed, field.Name, "the survey times every field of %s", root.Name)
			}
		}
	}
}

func names[V any](table map[string]V) []string { return slices.Sorted(maps.Keys(table)) }

func surveyedShop(b *testing.B, env ...string) *shop {
	database := os.Getenv("SURVEY_DATABASE_URL")
	if database == "" {
		database = newDatabase(b, "migrated")
	}
	return shopOn(b, database, append(env, "REDIS_URL="+servers.RedisURL)...)
}

// timeEach reports each operation's median, in the order of their names.
func timeEach[Shop any](b *testing.B, operations map[string]operation[Shop], shopIn func(testing.TB) Shop) {
	for _, name := range names(operations) {
		b.Run(name, func(b *testing.B) {
			var took []time.Duration
			for b.Loop() {
				call := operations[name](shopIn(b))
				began := time.Now()
				call()
				took = append(took, time.Since(began))
			}
			slices.Sort(took)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
		})
	}
}
