package redistest

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/alicebob/miniredis/v2"

	"github.com/ttlcheck/ttlcheck/e2e"
)

// withoutEngine keeps the tests away from whatever container engine the machine has.
func withoutEngine(t *testing.T) {
	t.Helper()
	start := sources[2].start
	sources[2].start = func(context.Context) (e2e.Server, func(), error) {
		return e2e.Server{}, nil, absent{errors.New("no engine")}
	}
	t.Cleanup(func() { sources[2].start = start })
}

func TestTheOrderOfSources(t *testing.T) {
	withoutEngine(t)
	guarded := miniredis.RunT(t)
	guarded.RequireAuth("hunter2")
	for _, row := range []struct{ url, forced, ci, want string }{
		{url: " redis://:hunter2@ADDR\n", want: "REDIS_URL, 127.0.0.1:"},
		{url: "redis://:hunter3@ADDR", want: "REDIS_URL: cannot reach Redis at 127.0.0.1:"},
		{url: "redis://:hunter2@ADDR", forced: " Embedded", want: "embedded miniredis"},
		{want: "embedded miniredis"},
		{ci: "true", want: "no Redis: REDIS_URL is not set; no redis-server or valkey-server is on PATH; no engine; " +
			"the simulated server is refused because CI is set"},
		{ci: "true", forced: "embedded", want: "no Redis: the simulated server is refused"},
		{forced: "local", want: "no Redis: no redis-server"},
		{forced: "url", want: "no Redis: REDIS_URL is not set"},
		{forced: "docker", want: `TTLCHECK_REDIS is "docker", want url, local, container or embedded`},
	} {
		t.Setenv("PATH", "")
		t.Setenv("REDIS_URL", strings.Replace(row.url, "ADDR", guarded.Addr(), 1))
		t.Setenv("TTLCHECK_REDIS", row.forced)
		t.Setenv("CI", row.ci)
		server, stop, err := Start(t.Context())
		got := server.Origin
		if err != nil {
			got = err.Error()
		} else {
			stop()
		}
		if !strings.HasPrefix(got, row.want) || strings.Contains(got, "hunter") {
			t.Errorf("%+v: got %s", row, got)
		}
	}
}

func TestALocalServerIsPrivateAndEnds(t *testing.T) {
	if _, err := exec.LookPath("redis-server"); err != nil {
		t.Skip("needs redis-server")
	}
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Setenv("REDIS_URL", "")
	t.Setenv("TTLCHECK_REDIS", "")
	server, stop, err := Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	stop()
	if !server.Private || !strings.HasPrefix(server.URL, "redis://127.0.0.1:") {
		t.Errorf("got %#v, want a private server on loopback", server)
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", server.String())
	if err != nil {
		t.Fatalf("its port is still taken: %v", err)
	}
	_ = listener.Close()
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
