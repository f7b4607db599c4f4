package proc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/ttlcheck/ttlcheck/internal/text"
)

// Serve starts a server on a free loopback port, and returns its address once
// it has printed ready. Waiting for its own word, and not for the port to
// answer, means that a stranger who took the port is never mistaken for it.
func Serve(ctx context.Context, program, ready string, args func(port string) []string) (addr string, stop func(), err error) {
	for range 3 {
		if addr, err = freeAddr(ctx); err != nil {
			break
		}
		_, port, _ := net.SplitHostPort(addr)
		if stop, err = serve(ctx, program, ready, args(port)); err == nil || ctx.Err() != nil {
			break
		}
	}
	return addr, stop, err
}

func freeAddr(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

func serve(ctx context.Context, program, ready string, args []string) (func(), error) {
	running, kill := context.WithCancel(context.WithoutCancel(ctx))
	var log Tail
	cmd := Command(running, program, args...)
	cmd.Stdout, cmd.Stderr = &log, &log
	exited := make(chan struct{})
	var exit error
	go func() { exit = Run(cmd); close(exited) }()
	stop := func() { kill(); <-exited }

	starting, cancel := context.WithTimeoutCause(ctx, 10*time.Second, errors.New("not ready after 10s"))
	defer cancel()
	for !strings.Contains(log.String(), ready) {
		select {
		case <-time.After(2 * time.Millisecond):
			continue
		case <-exited:
		case <-starting.Done():
		}
		stop()
		return nil, fmt.Errorf("%s did not start (%w)%s", program, cmp.Or(context.Cause(starting), exit, errors.New("it exited")), text.Quote(log.String()))
	}
	return stop, nil
}
