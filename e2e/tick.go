package e2e

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

// A tick is a reading of a node's clock. It is 0 where the node does not tell.
type tick struct {
	node         redis.UniversalClient
	asked        time.Time
	milliseconds int64
}

// tickBefore returns the time before a write. The last case's reading serves
// if it is fresh, which saves a round trip.
func (s *session) tickBefore(ctx context.Context, node redis.UniversalClient) (tick, error) {
	now := time.Now()
	switch {
	case !s.serverClock:
		return tick{asked: now}, nil
	case s.lastTick.node == node && now.Sub(s.lastTick.asked) < time.Millisecond:
		return s.lastTick, nil
	}
	server, err := node.Time(ctx).Result()
	return tick{node, now, server.UnixMilli()}, err
}
