// Package redisconn connects to a Redis that the shop can do without. Once Redis is seen to be away,
// commands fail at once until it answers again, and a shop with none is the same as one whose Redis is away.
package redisconn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// timeout is the most that a request can lose to a frozen Redis before that is noticed.
	timeout    = 500 * time.Millisecond
	probeEvery = 500 * time.Millisecond
)

// ErrAway is every command's answer while Redis is away.
var ErrAway = errors.New("there is no Redis that answers")

// Client is the shop's Redis.
type Client struct {
	*redis.Client
	prefix     string
	configured bool
	away       atomic.Bool
}

// Open takes a redis:// URL, one with master_name for Sentinel, or none. It does not wait for an answer.
func Open(url, shopID string) (*Client, error) {
	c := &Client{prefix: "oncecart:" + shopID + ":", configured: url != ""}
	if strings.Contains(url, "master_name=") {
		options, err := redis.ParseFailoverURL(url)
		if err != nil {
			return nil, badURL(err)
		}
		defaultTimeouts(&options.DialTimeout, &options.ReadTimeout, &options.PoolTimeout)
		options.MaxRetries, options.DialerRetries = -1, 1
		c.Client = redis.NewFailoverClient(options)
	} else {
		options, err := redis.ParseURL(cmp.Or(url, "redis://")) // with none, no command gets as far as dialling
		if err != nil {
			return nil, badURL(err)
		}
		defaultTimeouts(&options.DialTimeout, &options.ReadTimeout, &options.PoolTimeout)
		options.MaxRetries, options.DialerRetries = -1, 1
		c.Client = redis.NewClient(options)
	}
	c.away.Store(!c.configured)
	c.AddHook(breaker{c})
	return c, nil
}

func defaultTimeouts(fromURL ...*time.Duration) {
	for _, given := range fromURL {
		*given = cmp.Or(*given, timeout)
	}
}

// badURL leaves out the URL itself, which may hold a password.
func badURL(err error) error {
	if _, quotes := errors.AsType[*url.Error](err); quotes {
		return errors.New("REDIS_URL is not a URL such as redis://:password@host:6379")
	}
	return fmt.Errorf("REDIS_URL: %w", err)
}

// quiet takes go-redis's own log, which has a line for each failed dial. awaitReturn reports an outage once.
type quiet struct{}

func (quiet) Printf(ctx context.Context, format string, args ...any) {
	slog.DebugContext(ctx, fmt.Sprintf(format, args...))
}

func init() { redis.SetLogger(quiet{}) }

// Key names a key or a channel, apart from those of other shops on the same Redis.
func (c *Client) Key(parts ...string) string { return c.prefix + strings.Join(parts, ":") }

// Configured reports whether the shop was given a Redis at all.
func (c *Client) Configured() bool { return c.configured }

// Away reports whether commands are failing at once.
func (c *Client) Away() bool { return c.away.Load() }

type probeKey struct{}

// guard runs a command unless Redis is away, and notices if it turns out to be.
func (c *Client) guard(ctx context.Context, run func() error) error {
	if c.away.Load() && ctx.Value(probeKey{}) == nil {
		return ErrAway
	}
	err := run()
	if _, answered := errors.AsType[redis.Error](err); err != nil && !answered && ctx.Err() == nil && c.away.CompareAndSwap(false, true) {
		go c.awaitReturn(err)
	}
	return err
}

// awaitReturn probes in the background, so that no request pays for finding out.
func (c *Client) awaitReturn(cause error) {
	if errors.Is(cause, redis.ErrClosed) {
		return
	}
	slog.Warn("Redis does not answer, so the shop goes on without it", "error", cause)
	for {
		time.Sleep(probeEvery)
		switch err := c.Ping(context.WithValue(context.Background(), probeKey{}, true)).Err(); {
		case errors.Is(err, redis.ErrClosed):
			return
		case err == nil:
			slog.Info("Redis answers again")
			c.away.Store(false)
			return
		}
	}
}

type breaker struct{ client *Client }

func (breaker) DialHook(next redis.DialHook) redis.DialHook { return next }

func (b breaker) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		return b.client.guard(ctx, func() error { return next(ctx, command) })
	}
}

func (b breaker) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		err := b.client.guard(ctx, func() error { return next(ctx, commands) })
		if errors.Is(err, ErrAway) {
			for _, command := range commands {
				command.SetErr(err)
			}
		}
		return err
	}
}
