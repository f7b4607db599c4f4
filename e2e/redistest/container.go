package redistest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"

	"github.com/ttlcheck/ttlcheck/e2e"
)

const defaultImage = "redis:7.4-alpine"

func startContainer(ctx context.Context) (e2e.Server, func(), error) {
	if err := findEngine(ctx); err != nil {
		return e2e.Server{}, nil, absent{fmt.Errorf("no container engine answers (%w)", err)}
	}
	image := cmp.Or(os.Getenv("TTLCHECK_REDIS_IMAGE"), defaultImage)
	container, err := testcontainers.Run(ctx, image,
		testcontainers.WithExposedPorts("6379/tcp"),
		testcontainers.WithWaitStrategy(wait.ForLog("Ready to accept connections"), wait.ForMappedPort("6379/tcp")),
	)
	stop := func() { _ = testcontainers.TerminateContainer(container, testcontainers.StopTimeout(0)) }
	var url string
	if err == nil {
		url, err = container.PortEndpoint(ctx, "6379/tcp", "redis")
	}
	if err != nil {
		stop()
		err = fmt.Errorf("cannot start %s: %w", image, err)
		if image == defaultImage && ctx.Err() == nil {
			err = absent{err} // as when offline; an image that was asked for has to start
		}
		return e2e.Server{}, nil, err
	}
	return e2e.Server{URL: url, Origin: "container " + image, Private: true}, stop, nil
}

// findEngine has its own time limit because testcontainers ignores the
// caller's while it looks for an engine.
func findEngine(ctx context.Context) error {
	found := make(chan error, 1)
	go func() {
		provider, err := testcontainers.NewDockerProvider()
		if err == nil {
			err = errors.Join(provider.Health(ctx), provider.Close())
		}
		found <- err
	}()
	select {
	case err := <-found:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(10 * time.Second):
		return errors.New("no answer in 10s")
	}
}
