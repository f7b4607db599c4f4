// Package examples shows ttlcheck at work. The tests run everything in this folder.
package examples

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/ttlcheck/ttlcheck/e2e"
	"github.com/ttlcheck/ttlcheck/e2e/redistest"
	"github.com/ttlcheck/ttlcheck/normalize/rediskv"
	"github.com/ttlcheck/ttlcheck/props"
)

func TestGoRedis(t *testing.T) {
	server := redistest.New(t)
	client, err := server.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = client.Close() }()

	t.Run("rediskv keeps the contract", func(t *testing.T) {
		store := rediskv.Store{Client: client}
		e2e.Check(t, server, func(ctx context.Context, key string, ttl time.Duration) error {
			return store.Set(ctx, key, "value", ttl)
		}, props.Contract{})
	})

	t.Run("SetEx expires early", func(t *testing.T) {
		report := e2e.Verify(t.Context(), server, func(ctx context.Context, key string, ttl time.Duration) error {
			return client.SetEx(ctx, key, "value", ttl).Err()
		}, props.Contract{Zero: props.Reject, Negative: props.Reject}, props.Options{})

		const want = "set(1.5s) lives 1s, want 2s: expires 500ms early"
		if !slices.ContainsFunc(report.Faults, func(f props.Finding) bool { return f.String() == want }) {
			t.Errorf("want %s, got %v", want, report)
		}
	})
}
