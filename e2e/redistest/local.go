package redistest

import (
	"context"
	"errors"
	"os"
	"os/exec"

	"github.com/ttlcheck/ttlcheck/e2e"
	"github.com/ttlcheck/ttlcheck/internal/proc"
)

func startLocal(ctx context.Context) (e2e.Server, func(), error) {
	program, err := exec.LookPath("redis-server")
	if err != nil {
		if program, err = exec.LookPath("valkey-server"); err != nil {
			return e2e.Server{}, nil, absent{errors.New("no redis-server or valkey-server is on PATH")}
		}
	}
	// In a folder of its own, it loads nobody's dump.rdb.
	dir, err := os.MkdirTemp("", "ttlcheck-redis-")
	if err != nil {
		return e2e.Server{}, nil, err
	}
	addr, stop, err := proc.Serve(ctx, program, "Ready to accept connections", func(port string) []string {
		return []string{"--bind", "127.0.0.1", "--port", port, "--dir", dir, "--save", ""}
	})
	if err != nil {
		return e2e.Server{}, nil, errors.Join(err, os.RemoveAll(dir))
	}
	server := e2e.Server{URL: "redis://" + addr, Origin: "started from PATH", Private: true}
	return server, func() { stop(); _ = os.RemoveAll(dir) }, nil
}
