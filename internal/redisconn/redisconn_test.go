package redisconn_test

import (
	"context"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"oncecart/internal/redisconn"
	"oncecart/internal/redisconn/redistest"
)

func TestMain(m *testing.M) { redistest.Main(m) }

func TestNoRedisIsOneThatIsAway(t *testing.T) {
	client := redistest.Open(t, "", "shop")

	require.False(t, client.Configured())
	require.ErrorIs(t, client.Get(t.Context(), "key").Err(), redisconn.ErrAway)
	var queued *redis.IntCmd
	_, err := client.Pipelined(t.Context(), func(pipe redis.Pipeliner) error {
		queued = pipe.Incr(t.Context(), "key")
		return nil
	})
	require.ErrorIs(t, err, redisconn.ErrAway)
	require.ErrorIs(t, queued.Err(), redisconn.ErrAway, "or its zero would pass for an answer")
}

func TestAFrozenRedisIsPassedByUntilItAnswers(t *testing.T) {
	t.Parallel()
	line := redistest.NewLine(t, redistest.URL)
	client := redistest.Open(t, line.URL, t.Name())
	key := client.Key("key")
	require.NoError(t, client.Set(t.Context(), key, "kept", 0).Err())

	line.Freeze()
	first := client.Get(t.Context(), key).Err()
	require.Error(t, first)
	require.NotErrorIs(t, first, redisconn.ErrAway)
	require.ErrorIs(t, client.Get(t.Context(), key).Err(), redisconn.ErrAway)

	line.Thaw()
	require.Eventually(t, func() bool { return !client.Away() }, time.Minute, 20*time.Millisecond)
	require.Equal(t, "kept", client.Get(t.Context(), key).Val())
}

func TestOnlySilenceCountsAsAway(t *testing.T) {
	t.Parallel()
	client := redistest.Open(t, redistest.URL, t.Name())
	gone, cancel := context.WithCancel(t.Context())
	cancel()

	require.ErrorIs(t, client.Get(t.Context(), client.Key("missing")).Err(), redis.Nil)
	require.Error(t, client.Do(t.Context(), "NONSENSE").Err())
	require.ErrorIs(t, client.Get(gone, "key").Err(), context.Canceled)

	require.False(t, client.Away())
}

func TestABadURLIsNamedAndNotRepeated(t *testing.T) {
	for _, url := range []string{
		"redis://:hunter2@127.0.0.1:port", "http://:hunter2@127.0.0.1", "redis://:hunter2@127.0.0.1:port?master_name=shop",
	} {
		_, err := redisconn.Open(url, "shop")
		require.ErrorContains(t, err, "REDIS_URL")
		require.NotContains(t, err.Error(), "hunter2")
	}
}
