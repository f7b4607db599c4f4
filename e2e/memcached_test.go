package e2e_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/bradfitz/gomemcache/memcache"

	"github.com/ttlcheck/ttlcheck/e2e"
	"github.com/ttlcheck/ttlcheck/internal/proc"
	"github.com/ttlcheck/ttlcheck/normalize"
	"github.com/ttlcheck/ttlcheck/props"
)

// watchMemcached watches a memcached of its own through the given conversion.
func watchMemcached(t *testing.T, expiry func(time.Time, time.Duration) (int32, error)) props.Report {
	t.Helper()
	addr, stop, err := proc.Serve(t.Context(), "memcached", "server listening", func(port string) []string {
		return []string{"-l", "127.0.0.1", "-p", port, "-u", "nobody", "-vv"}
	})
	if err != nil {
		return props.CouldNotTell(props.Contract{}, err)
	}
	defer stop()
	client := memcache.New(addr)
	client.MaxIdleConns, client.Timeout = 100, 5*second
	set := func(_ context.Context, key string, ttl time.Duration) error {
		expiration, err := expiry(time.Now(), ttl)
		if err != nil {
			return err
		}
		return client.Set(&memcache.Item{Key: key, Expiration: expiration})
	}
	get := func(_ context.Context, key string) (bool, error) {
		_, err := client.Get(key)
		if errors.Is(err, memcache.ErrCacheMiss) {
			return false, nil
		}
		return err == nil, err
	}
	return e2e.Observe(t.Context(), set, get, props.Contract{Late: 1500 * ms}, props.Options{Seed: 1})
}

func TestMemcached(t *testing.T) {
	slow(t)
	if _, err := exec.LookPath("memcached"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs memcached")
	}
	catches := func(want string, expiry func(time.Duration) int32) func() {
		return func() {
			wantFinding(t, watchMemcached(t, func(_ time.Time, d time.Duration) (int32, error) { return expiry(d), nil }), want)
		}
	}
	together(
		func() {
			// Now and then memcached's clock skips a second, but not on three servers running.
			var report props.Report
			for tries := 0; tries < 3 && report.Verdict != props.Sound; tries++ {
				report = watchMemcached(t, normalize.Memcached)
			}
			report.Assert(t)
		},
		catches("set(500ms) is still there", func(d time.Duration) int32 { return int32(d.Seconds()) }),
		catches("set(1s) lives ", func(d time.Duration) int32 { return int32(normalize.Seconds(d)) }),
		catches("set(720h) leaves no value", func(d time.Duration) int32 { return int32(normalize.Seconds(d) + 1) }),
		catches("set(744h) leaves no value", func(d time.Duration) int32 { return int32(normalize.Seconds(d)) }),
	)
}
