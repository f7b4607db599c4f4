package e2e

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

// A keyring names the keys of one check, so that they meet nobody else's.
type keyring struct {
	stem  string
	count atomic.Int64
}

func newKeyring() *keyring {
	return &keyring{stem: "ttlcheck-" + strings.ToLower(rand.Text()[:16])}
}

// fresh returns an unused key. All have one length, so none contains another.
func (k *keyring) fresh() string { return fmt.Sprintf("%s-%08d", k.stem, k.count.Add(1)) }

// owner returns a client for the node that holds key. A cluster client alone
// would send TIME to any node.
func owner(ctx context.Context, client redis.UniversalClient, key string) (redis.UniversalClient, error) {
	if cluster, ok := client.(*redis.ClusterClient); ok {
		return cluster.MasterForKey(ctx, key)
	}
	return client, nil
}

// scan returns the keys that contain part, shortest first. It walks the whole
// server, so a check calls it only to find the first key and to clean up.
func scan(ctx context.Context, client redis.UniversalClient, part string) ([]string, error) {
	var (
		mu   sync.Mutex
		keys []string
	)
	scanNode := func(ctx context.Context, node redis.Cmdable) error {
		found := node.Scan(ctx, 0, "*"+part+"*", 5000).Iterator()
		names := slices.Collect(found.Vals(ctx))
		mu.Lock()
		defer mu.Unlock()
		keys = append(keys, names...)
		return found.Err()
	}
	var err error
	if cluster, ok := client.(*redis.ClusterClient); ok {
		err = cluster.ForEachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return scanNode(ctx, node) })
	} else {
		err = scanNode(ctx, client)
	}
	slices.Sort(keys)
	slices.SortStableFunc(keys, func(a, b string) int { return len(a) - len(b) })
	return slices.Compact(keys), err
}

// remove deletes keys one by one, since a cluster refuses several in one DEL.
func remove(ctx context.Context, client redis.UniversalClient, keys []string) error {
	_, err := client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, key := range keys {
			pipe.Del(ctx, key)
		}
		return nil
	})
	return err
}
