package filter_test

import (
	"context"
	"testing"
	"time"

	"github.com/ttlcheck/ttlcheck/e2e"
	"github.com/ttlcheck/ttlcheck/e2e/redistest"
	"github.com/ttlcheck/ttlcheck/examples/filter"
	"github.com/ttlcheck/ttlcheck/normalize/rediskv"
	"github.com/ttlcheck/ttlcheck/props"
)

func TestOneStoreKeepsTwoContracts(t *testing.T) {
	server := redistest.New(t)
	client, err := server.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = client.Close() }()

	store := filter.Store{Redis: rediskv.Store{Client: client}}
	set := func(ctx context.Context, key string, ttl time.Duration) error {
		return store.Set(ctx, key, "a value", ttl)
	}
	get := func(ctx context.Context, key string) (bool, error) {
		value, found, err := store.Get(ctx, key)
		return found && value == "a value", err
	}

	// Redis holds the value for a minute at least, and a reader sees it for just the TTL.
	e2e.Check(t, server, set, props.Contract{Min: time.Minute})
	e2e.Watch(t, set, get, props.Contract{Unit: time.Millisecond, Zero: props.Expire, Negative: props.Expire})
}
