// Package rediskv is a small key-value store on Redis whose keys never expire early.
package rediskv

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/ttlcheck/ttlcheck/normalize"
)

// Client sends one command. go-redis' Client, ClusterClient and Ring all do.
//
// The store uses Do because go-redis' SetEx and Set take a Duration and truncate it.
type Client interface {
	Do(ctx context.Context, args ...any) *redis.Cmd
}

// Store keeps strings for a limited time. With only Client set, it sends SETEX
// with the TTL rounded up to whole seconds, and at least one.
type Store struct {
	Client Client

	// Milliseconds makes Set round up to milliseconds and send SET PX.
	Milliseconds bool

	// DeleteNonPositive makes Set delete the key when the TTL is zero or
	// negative, instead of storing the value for one unit.
	DeleteNonPositive bool
}

// Set stores value under key for at least ttl.
func (s Store) Set(ctx context.Context, key, value string, ttl time.Duration) error {
	if s.DeleteNonPositive && ttl <= 0 {
		return s.Delete(ctx, key)
	}
	if s.Milliseconds {
		return s.Client.Do(ctx, "set", key, value, "px", normalize.Milliseconds(ttl)).Err()
	}
	return s.Client.Do(ctx, "setex", key, normalize.Seconds(ttl), value).Err()
}

// Get returns the value under key, and whether there is one.
func (s Store) Get(ctx context.Context, key string) (value string, found bool, err error) {
	value, err = s.Client.Do(ctx, "get", key).Text()
	if errors.Is(err, redis.Nil) {
		return "", false, nil
	}
	return value, err == nil, err
}

// Delete removes key. It is not an error if there is none.
func (s Store) Delete(ctx context.Context, key string) error {
	return s.Client.Do(ctx, "del", key).Err()
}
