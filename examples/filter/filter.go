// Package filter is a store for a backend that takes no TTL under a minute. It
// keeps the requested deadline beside the value, and hides the value on read.
//
// The price is that writers and readers must agree on the time.
package filter

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/ttlcheck/ttlcheck/normalize/rediskv"
)

// Store keeps each value in Redis for at least a minute.
type Store struct{ Redis rediskv.Store }

// Set stores value so that Get finds it for exactly ttl.
func (s Store) Set(ctx context.Context, key, value string, ttl time.Duration) error {
	deadline := time.Now().Add(ttl).UTC().Format(time.RFC3339Nano)
	return s.Redis.Set(ctx, key, deadline+" "+value, max(ttl, time.Minute))
}

// Get returns the value under key, and whether there is one whose deadline has not passed.
func (s Store) Get(ctx context.Context, key string) (value string, found bool, err error) {
	stored, found, err := s.Redis.Get(ctx, key)
	if !found {
		return "", false, err
	}
	stamp, value, _ := strings.Cut(stored, " ")
	deadline, err := time.Parse(time.RFC3339Nano, stamp)
	if err != nil {
		return "", false, fmt.Errorf("filter: the value under %q has no deadline", key)
	}
	if !time.Now().Before(deadline) {
		return "", false, nil
	}
	return value, true, nil
}
