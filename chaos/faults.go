package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/Shopify/toxiproxy/v2/stream"
	"golang.org/x/sync/errgroup"

	"oncecart/internal/db"
	"oncecart/internal/stripe/stripetest"
)

const (
	// freezeLength outlasts a request's transaction, and with it the relay's lease and a coupon's Redis lock.
	freezeLength = db.MaxRequestAge + 2*time.Second
	outageLength = 2 * time.Second
	// cutsPerFault is how many commits one fault of the wire strikes.
	cutsPerFault = 5
	// redoLength is how much of the load PostgreSQL is left to recover from its log.
	redoLength = time.Second
)

// A faultKind is one way to break the shop. inflict returns when the fault has healed.
type faultKind struct {
	name string
	// part is what it breaks, or empty for the fault's server. Faults of one part take turns, and others overlap.
	part string
	// weight is low for the faults that stop the shop for seconds.
	weight  int
	inflict func(*stage, context.Context, *server) error
}

var (
	killServer      = &faultKind{"kill a server", "", 7, (*stage).killServer}
	freezeServer    = &faultKind{"freeze a server", "", 1, (*stage).freezeServer}
	freezeMidCommit = &faultKind{"freeze a server just before COMMIT", "", 1, (*stage).freezeMidCommit}
	cutBeforeCommit = &faultKind{"cut connections just before COMMIT", "", 7, cutCommits(stream.Upstream)}
	cutAfterCommit  = &faultKind{"cut connections just after COMMIT", "", 7, cutCommits(stream.Downstream)}
	crashPostgres   = &faultKind{"crash PostgreSQL", "PostgreSQL", 2, (*stage).crashPostgres}
	killRedis       = &faultKind{"kill Redis", "Redis", 3, (*stage).killRedis}
	flushRedis      = &faultKind{"flush Redis", "Redis", 4, (*stage).flushRedis}
	freezeRedis     = &faultKind{"freeze Redis", "Redis", 4, (*stage).freezeRedis}
	stopNATS        = &faultKind{"take NATS away", "NATS", 3, (*stage).stopNATS}
	stopProvider    = &faultKind{"take the payment provider away", "Stripe", 3, (*stage).stopProvider}
	stopReceiver    = &faultKind{"take the webhook receiver away", "receiver", 3, (*stage).stopReceiver}

	faultKinds = []*faultKind{
		killServer, freezeServer, freezeMidCommit, cutBeforeCommit, cutAfterCommit, crashPostgres,
		killRedis, flushRedis, freezeRedis, stopNATS, stopProvider, stopReceiver,
	}
)

type fault struct {
	*faultKind
	server int
}

// planFaults deals one of each kind, and then from shuffled decks in which each has its weight.
func planFaults(seed uint64, count int, kinds []*faultKind) []fault {
	random := rand.New(rand.NewPCG(seed, 0))
	var plan []fault
	for deck := slices.Clone(kinds); len(plan) < count && len(kinds) > 0; {
		random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		for _, kind := range deck {
			plan = append(plan, fault{kind, random.IntN(serverCount)})
		}
		deck = nil
		for _, kind := range kinds {
			deck = append(deck, slices.Repeat([]*faultKind{kind}, kind.weight)...)
		}
	}
	return plan[:min(count, len(plan))]
}

// inflictFaults spreads the faults evenly over the operations, and returns when both are done.
func (s *stage) inflictFaults(ctx context.Context, plan []fault, done func() int) error {
	faults, ctx := errgroup.WithContext(ctx)
	reach := func(operations int) bool {
		for done() < operations && pause(ctx, pollEvery) {
		}
		return ctx.Err() == nil
	}
	turns := map[string]*sync.Mutex{}
	for i, next := range plan {
		if !reach((i + 1) * s.operations / (len(plan) + 1)) {
			break
		}
		target, part := s.servers[next.server], next.part
		if part == "" {
			part = target.name
		}
		if turns[part] == nil {
			turns[part] = new(sync.Mutex)
		}
		turn := turns[part]
		faults.Go(func() error {
			turn.Lock()
			defer turn.Unlock()
			log.Printf("%9d operations  fault %3d  %-10s  %s", done(), i+1, part, next.name)
			if err := next.inflict(s, ctx, target); err != nil {
				return fmt.Errorf("fault %d, %s: %w", i+1, next.name, err)
			}
			return nil
		})
	}
	reach(s.operations)
	interrupted := ctx.Err()
	return cmp.Or(faults.Wait(), interrupted)
}

// lasting is a wait that only the context can cut short.
func lasting(ctx context.Context, length time.Duration) func() error {
	return func() error {
		pause(ctx, length)
		return ctx.Err()
	}
}

func (s *stage) killServer(ctx context.Context, target *server) error { return target.restart(ctx) }

func (s *stage) freezeServer(ctx context.Context, target *server) error {
	return whileFrozen(target.process, lasting(ctx, freezeLength))
}

func (s *stage) freezeMidCommit(ctx context.Context, target *server) error {
	return whileFrozenMidCommit(ctx, target, func() {}, lasting(ctx, freezeLength))
}

// whileFrozenMidCommit freezes a server at its worst moment: a write has all its locks, and PostgreSQL is waiting for
// the rest of its pipeline. provoke is called once the trap is set.
func whileFrozenMidCommit(ctx context.Context, target *server, provoke func(), meanwhile func() error) error {
	release := make(chan struct{})
	defer close(release)
	wait := target.wire.set(stream.Upstream, release)
	provoke()
	if err := wait(ctx); err != nil {
		return err
	}
	return whileFrozen(target.process, meanwhile)
}

func cutCommits(direction stream.Direction) func(*stage, context.Context, *server) error {
	return func(_ *stage, ctx context.Context, target *server) error {
		for range cutsPerFault {
			if err := target.wire.set(direction, nil)(ctx); err != nil {
				return err
			}
		}
		return nil
	}
}

// crashPostgres has every process of PostgreSQL exit on the spot, with nothing flushed. localdb starts it again.
func (s *stage) crashPostgres(ctx context.Context, _ *server) error {
	// Without a checkpoint, each recovery would spend the run's time on all the log since the last.
	var born time.Time
	if _, err := s.db.Exec(ctx, "CHECKPOINT"); err != nil {
		return err
	}
	if err := s.db.QueryRow(ctx, "SELECT pg_postmaster_start_time()").Scan(&born); err != nil {
		return err
	}
	pause(ctx, redoLength)
	pidFile, err := os.ReadFile(filepath.Join(s.dir, "postgres", "data", "postmaster.pid"))
	if err != nil {
		return err
	}
	pid, _, _ := strings.Cut(string(pidFile), "\n")
	postmaster, err := findProcess(pid)
	if err != nil {
		return err
	}
	if err := postmaster.Signal(syscall.SIGQUIT); err != nil {
		return err
	}
	defer s.db.Reset()
	return await(ctx, func() error {
		return s.db.QueryRow(ctx, "SELECT WHERE pg_postmaster_start_time() > $1", born).Scan()
	})
}

func findProcess(pid string) (*os.Process, error) {
	number, err := strconv.Atoi(pid)
	if err != nil || number <= 1 {
		return nil, fmt.Errorf("%q is not a process id", pid)
	}
	return os.FindProcess(number)
}

func (s *stage) redisProcess(ctx context.Context) (*os.Process, error) {
	info := s.redis.InfoMap(ctx, "server")
	if info.Err() != nil {
		return nil, info.Err()
	}
	return findProcess(info.Item("Server", "process_id"))
}

// killRedis leaves localdb to start it again, empty.
func (s *stage) killRedis(ctx context.Context, _ *server) error {
	old, err := s.redisProcess(ctx)
	if err != nil {
		return err
	}
	if err := old.Kill(); err != nil {
		return err
	}
	return await(ctx, func() error {
		successor, err := s.redisProcess(ctx)
		if err == nil && successor.Pid == old.Pid {
			return fmt.Errorf("process %d still answers", old.Pid)
		}
		return err
	})
}

func (s *stage) flushRedis(ctx context.Context, _ *server) error { return s.redis.FlushAll(ctx).Err() }

func (s *stage) freezeRedis(ctx context.Context, _ *server) error {
	process, err := s.redisProcess(ctx)
	if err != nil {
		return err
	}
	return whileFrozen(process, lasting(ctx, outageLength))
}

func (s *stage) stopNATS(ctx context.Context, _ *server) error {
	s.nats.Stop()
	pause(ctx, outageLength)
	return await(ctx, func() error { return s.nats.Resume(context.WithoutCancel(ctx)) })
}

// stopProvider first loses the answers of calls that took effect, and then refuses all calls.
func (s *stage) stopProvider(ctx context.Context, _ *server) error {
	refuse := func(calls stripetest.Selector) *stripetest.Hook { return calls.Reject(http.StatusServiceUnavailable) }
	for _, fail := range []func(stripetest.Selector) *stripetest.Hook{stripetest.Selector.DropResponse, refuse} {
		var hooks []*stripetest.Hook
		for _, op := range []stripetest.Op{
			stripetest.CreateIntent, stripetest.GetIntent, stripetest.CancelIntent,
			stripetest.CreateRefund, stripetest.ListRefunds, stripetest.ListDisputes,
		} {
			hooks = append(hooks, fail(s.stripe.Every(op)))
		}
		pause(ctx, outageLength/2)
		for _, hook := range hooks {
			hook.Release()
		}
	}
	return nil
}

func (s *stage) stopReceiver(ctx context.Context, _ *server) error {
	s.receiver.away.Store(true)
	defer s.receiver.away.Store(false)
	return lasting(ctx, outageLength)()
}
