// Package redistest finds or starts a Redis for package e2e.
//
// It takes the first of these that is there:
//
//	url        the server at REDIS_URL; if it cannot be reached, that is an error
//	local      a redis-server or valkey-server on PATH, started privately on loopback
//	container  redis:7.4-alpine, or TTLCHECK_REDIS_IMAGE, through testcontainers
//	embedded   miniredis, which only simulates Redis and is refused when CI is set
//
// Setting TTLCHECK_REDIS to one of those names forces that source.
package redistest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/alicebob/miniredis/v2"

	"github.com/ttlcheck/ttlcheck/e2e"
)

// absent is the error of a source that is not on this machine, so that the next may be tried.
type absent struct{ error }

var sources = []struct {
	name  string
	start func(context.Context) (e2e.Server, func(), error)
}{
	{"url", fromURL},
	{"local", startLocal},
	{"container", startContainer},
	{"embedded", startEmbedded},
}

// New returns a server that lasts as long as the test.
func New(t testing.TB) e2e.Server {
	t.Helper()
	server, stop, err := Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return server
}

// Start returns a server that runs until stop is called.
func Start(ctx context.Context) (server e2e.Server, stop func(), err error) {
	forced := strings.ToLower(strings.TrimSpace(os.Getenv("TTLCHECK_REDIS")))
	var reasons []string
	for _, source := range sources {
		if forced != "" && forced != source.name {
			continue
		}
		server, stop, err := source.start(ctx)
		if _, ok := errors.AsType[absent](err); !ok {
			return server, stop, err
		}
		reasons = append(reasons, err.Error())
	}
	if len(reasons) == 0 {
		return e2e.Server{}, nil, fmt.Errorf("TTLCHECK_REDIS is %q, want url, local, container or embedded", forced)
	}
	return e2e.Server{}, nil, errors.New("no Redis: " + strings.Join(reasons, "; "))
}

func fromURL(ctx context.Context) (e2e.Server, func(), error) {
	server := e2e.Server{URL: strings.TrimSpace(os.Getenv("REDIS_URL"))}
	if server.URL == "" {
		return server, nil, absent{errors.New("REDIS_URL is not set")}
	}
	client, err := server.Connect(ctx)
	if err != nil {
		return e2e.Server{}, nil, fmt.Errorf("REDIS_URL: %w", err)
	}
	server.Origin = "REDIS_URL, " + server.String()
	return server, func() {}, client.Close()
}

func startEmbedded(context.Context) (e2e.Server, func(), error) {
	if os.Getenv("CI") != "" {
		return e2e.Server{}, nil, absent{errors.New("the simulated server is refused because CI is set")}
	}
	simulation := miniredis.NewMiniRedis()
	simulation.ClockTTL(true)
	if err := simulation.StartAddr("127.0.0.1:0"); err != nil {
		return e2e.Server{}, nil, err
	}
	server := e2e.Server{URL: "redis://" + simulation.Addr(), Origin: "embedded miniredis", Private: true, Simulated: true}
	return server, simulation.Close, nil
}
