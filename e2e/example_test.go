package e2e_test

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/ttlcheck/ttlcheck/e2e"
	"github.com/ttlcheck/ttlcheck/e2e/redistest"
	"github.com/ttlcheck/ttlcheck/props"
)

func ExampleVerify() {
	ctx := context.Background()
	server, stop, err := redistest.Start(ctx)
	if err != nil {
		panic(err)
	}
	defer stop()
	client, err := server.Connect(ctx)
	if err != nil {
		panic(err)
	}
	defer func() { _ = client.Close() }()

	set := func(ctx context.Context, key string, ttl time.Duration) error {
		return client.Do(ctx, "setex", key, max(1, int64(ttl/time.Second)), "value").Err()
	}
	fmt.Println(e2e.Verify(ctx, server, set, props.Contract{}, props.Options{}).Faults)
	// Output: [set(1.5s) lives 1s, want 2s: expires 500ms early]
}

func ExampleObserve() {
	var deadlines sync.Map
	set := func(_ context.Context, key string, ttl time.Duration) error {
		deadlines.Store(key, time.Now().Add(ttl).Unix()) // cuts the deadline to whole seconds
		return nil
	}
	get := func(_ context.Context, key string) (bool, error) {
		deadline, ok := deadlines.Load(key)
		return ok && time.Now().Unix() < deadline.(int64), nil
	}
	contract := props.Contract{Zero: props.Expire, Negative: props.Expire}
	fmt.Println(e2e.Observe(context.Background(), set, get, contract, props.Options{}).Verdict)
	// Output: faulty
}
