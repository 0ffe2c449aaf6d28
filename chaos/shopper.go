package main

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"oncecart/models"
)

// keyPrefix begins the key of every write in the history.
const keyPrefix = "chaos-"

// One write in this many is sent twice at once, and as many are sent again after their answer.
const repeatOneIn = 64

// shopper is one client. It also plays the staff who deal with its orders.
type shopper struct {
	*stage
	number int
	token  string
	// customerID is empty for a guest.
	customerID string
	keys       atomic.Int64

	scarce  scarceVariant
	remarks []*timeline
}

// write is one user action.
type write struct {
	mutation string
	input    object
	// subject is the payload's field for the object concerned, and fields what is wanted of it beside its id.
	subject, fields string
	amount          int64
	byStaff         bool
	// refusals are the codes that the shop's state can bring about.
	refusals []string
	via      *server
}

func (w write) or(refusals ...string) write {
	w.refusals = slices.Concat(w.refusals, refusals)
	return w
}

func mutationText(name, selection string) string {
	inputType := strings.ToUpper(name[:1]) + strings.TrimSuffix(name[1:], "Async") + "Input"
	return "mutation($input: " + inputType + "!) { it: " + name + "(input: $input) { userErrors { code retryable } " + selection + " } }"
}

// prepare gives the write its key.
func (c *shopper) prepare(w write) (key string, _ request) {
	key = fmt.Sprintf("%s%d-%d", keyPrefix, c.number, c.keys.Add(1))
	w.input["clientMutationId"] = key
	return key, c.requestFor(w)
}

func (c *shopper) requestFor(w write) request {
	r := request{query: mutationText(w.mutation, "replayed "+w.subject+" { id "+w.fields+" }"), variables: object{"input": w.input}, token: c.token, via: w.via}
	if w.mutation == "startPayment" {
		r.query = mutationText(w.mutation, "clientSecret order { id }")
	}
	if w.byStaff {
		r.token = c.staffToken
	}
	return r
}

// do takes a write to its final answer, and adds that to the history.
func (c *shopper) do(ctx context.Context, w write) answer {
	key, r := c.prepare(w)
	var first, second answer
	switch crc32.ChecksumIEEE([]byte(key)) % repeatOneIn {
	case 0:
		together(func() { first = c.ask(ctx, r) }, func() { second = c.ask(ctx, r) })
	case 1:
		first = c.ask(ctx, r)
		second = c.ask(ctx, r)
	default:
		return c.note(key, w, c.ask(ctx, r))
	}
	id := w.subject + ".id"
	c.found.expect(first.code == second.code && first.text(id) == second.text(id), repeatsAgree,
		"%s %s got %s and %s", w.mutation, key, first.Raw, second.Raw)
	return c.note(key, w, first)
}

// enqueue sends an order to the queue. To follow it, it sends the same to placeOrder, which shares the key and
// answers once the request is settled.
func (c *shopper) enqueue(ctx context.Context, order write, follow bool) answer {
	queued := order
	queued.mutation, queued.subject, queued.fields = "placeOrderAsync", "request", ""
	key, r := c.prepare(queued)
	a := c.ask(ctx, r)
	switch {
	case !a.ok():
	case follow:
		a = c.ask(ctx, c.requestFor(order))
		c.found.expect(a.Get("replayed").Bool(), repeatsAgree, "%s was queued, and then placeOrder got %s", key, a.Raw)
		queued.subject = order.subject
	default:
		a.code, queued = codeQueued, queued.or(codeQueued)
	}
	return c.note(key, queued, a)
}

func (c *shopper) note(key string, w write, a answer) answer {
	c.found.expect(a.ok() || slices.Contains(w.refusals, a.code), answersAreExpected, "%s %s got %s", w.mutation, key, a.Raw)
	e := entry{key: key, mutation: w.mutation, code: a.code, amount: w.amount}
	if a.ok() {
		e.object = rowOf(a.text(w.subject + ".id"))
	}
	c.history.add(e)
	return a
}

// look reads some fields of an object, as staff.
func (c *shopper) look(ctx context.Context, id, fragment string) answer {
	a := c.ask(ctx, request{query: "query($id: ID!) { it: node(id: $id) { " + fragment + " } }", variables: object{"id": id}, token: c.staffToken})
	c.found.expect(a.ok() && a.IsObject(), answersAreExpected, "reading %s got %s", id, a.Raw)
	return a
}

func rowOf(id string) int64 {
	kind, _ := models.ID(id).Split()
	return kind.Row(models.ID(id))
}

func together(steps ...func()) {
	var running sync.WaitGroup
	for _, step := range steps {
		running.Go(step)
	}
	running.Wait()
}

// race does writes at once, and returns their answers in order.
func (c *shopper) race(ctx context.Context, writes ...write) []answer {
	answers, steps := make([]answer, len(writes)), make([]func(), len(writes))
	for i, w := range writes {
		steps[i] = func() { answers[i] = c.do(ctx, w) }
	}
	together(steps...)
	return answers
}

// shop plays scenes until calm is closed. Each has a generator of its own, so that the seed alone decides the next.
func (c *shopper) shop(ctx context.Context, calm <-chan struct{}) {
	var deck []scene
	for _, next := range scenes {
		if c.even {
			next.weight = 1
		}
		if c.customerID != "" || !next.needsAccount {
			deck = append(deck, slices.Repeat([]scene{next}, next.weight)...)
		}
	}
	for seeds := rand.New(rand.NewPCG(c.seed, uint64(c.number))); ctx.Err() == nil; {
		select {
		case <-calm:
			return
		default:
			deck[seeds.IntN(len(deck))].play(c, ctx, rand.New(rand.NewPCG(seeds.Uint64(), 0)))
		}
	}
}
