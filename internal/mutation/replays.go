package mutation

import (
	"context"
	"encoding/json"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"oncecart/internal/db"
	"oncecart/internal/redisconn"
	"oncecart/models"
)

const (
	// replayLifetime outlasts a client's retries, and bounds how long Redis could contradict a restored database.
	replayLifetime = time.Minute
	// stormLull is how long after a replay Redis is asked first. Otherwise a new request would pay for a sure miss.
	stormLull = 2 * time.Second
)

// replayCache keeps the finished records that were asked for again, so that a retry storm does not queue with
// the writes. Any failure of Redis is a miss.
type replayCache struct {
	redis      *redisconn.Client
	lastReplay atomic.Int64
	reads      *db.Gatherer[string, string]
	writes     *db.Gatherer[cachedRecord, struct{}]
	sessions   *db.Gatherer[int64, bool]
}

type cachedRecord struct{ key, value string }

func newReplayCache(client *redisconn.Client, sessions *db.Gatherer[int64, bool]) *replayCache {
	c := &replayCache{redis: client, sessions: sessions}
	c.reads, c.writes = db.NewGatherer(c.read), db.NewGatherer(c.write)
	return c
}

func (c *replayCache) key(callerID int64, scope, key string) string {
	return c.redis.Key("replay", strconv.FormatInt(callerID, 10), scope, key)
}

// recall is the record of a call whose session is still live, or nil.
func (c *replayCache) recall(ctx context.Context, call models.Call, scope string) (record *models.IdempotencyRecord) {
	if c.redis.Away() || time.Since(time.Unix(0, c.lastReplay.Load())) > stormLull {
		return nil
	}
	text, _ := c.reads.Get(ctx, c.key(call.CustomerID, scope, call.Key))
	if text == "" || json.Unmarshal([]byte(text), &record) != nil {
		return nil
	}
	if !call.IsStaff() {
		if live, _ := c.sessions.Get(ctx, call.SessionID); !live {
			return nil
		}
	}
	c.lastReplay.Store(time.Now().UnixNano())
	return record
}

func (c *replayCache) remember(ctx context.Context, record *models.IdempotencyRecord) {
	if c.redis.Away() || record.Status == models.OrderRequestStatusProcessing {
		return
	}
	c.lastReplay.Store(time.Now().UnixNano())
	if text, err := json.Marshal(record); err == nil {
		_, _ = c.writes.Get(ctx, cachedRecord{c.key(record.CallerID, record.Scope, record.Key), string(text)})
	}
}

func (c *replayCache) read(ctx context.Context, keys []string) (map[string]string, error) {
	values, err := c.redis.MGet(ctx, keys...).Result()
	found := make(map[string]string, len(values))
	for i, value := range values {
		found[keys[i]], _ = value.(string)
	}
	return found, err
}

func (c *replayCache) write(ctx context.Context, records []cachedRecord) (map[cachedRecord]struct{}, error) {
	_, err := c.redis.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, record := range records {
			pipe.Set(ctx, record.key, record.value, replayLifetime)
		}
		return nil
	})
	return nil, err
}
