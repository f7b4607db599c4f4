// Package e2e holds a running store to a [props.Contract].
//
// [Check] writes through an adapter to a real Redis, reads PTTL, and bounds it
// on both sides by the time that has passed. [Watch] needs only set and get: it
// sees values come and go in real time, on any store.
//
// Both may err only towards "could not tell": a stall leads to a retry, never
// to an accusation and never to a pass.
package e2e

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

// A SetFunc is the adapter under test. It stores some value under key for ttl,
// with any client library, and may add a prefix or a suffix to the key.
type SetFunc func(ctx context.Context, key string, ttl time.Duration) error

const defaultChecks = 200

// Check fails the test unless the keys that set writes to server keep the contract.
func Check(t testing.TB, server Server, set SetFunc, c props.Contract) {
	t.Helper()
	Verify(t.Context(), server, set, c, props.Options{}).Assert(t)
}

// Verify judges the keys that set writes to server by the contract. It touches
// only keys that it named at random, and removes them.
func Verify(ctx context.Context, server Server, set SetFunc, c props.Contract, o props.Options) props.Report {
	return verify(ctx, server, set, c, o, func() {})
}

func verify(ctx context.Context, server Server, set SetFunc, c props.Contract, o props.Options, pause func()) props.Report {
	if err := c.Validate(); err != nil {
		return props.CouldNotTell(c, err)
	}
	if c.Unit%time.Millisecond != 0 {
		return props.CouldNotTell(c, errors.New("bad contract: Redis keeps whole milliseconds, and the unit is not"))
	}
	client, err := server.Connect(ctx)
	if err != nil {
		return props.CouldNotTell(c, err)
	}
	defer func() { _ = client.Close() }()

	s := &session{server: server, client: client, set: set, contract: c, keys: newKeyring(), pause: pause}
	name := server.describe(ctx, client)
	report := s.check(ctx, o.OrDefault(defaultChecks))
	report.Server = name
	if wholeSeconds(c) {
		report.Resolution = 0
	}
	for i, doubt := range report.Doubts {
		report.Doubts[i] = server.Redact(doubt)
	}
	return report
}
