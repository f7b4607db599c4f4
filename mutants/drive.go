package mutants

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ttlcheck/ttlcheck/mutants/internal/standin"
)

// drive has gremlins switch each mutant on in turn, and calls test with it.
// It fails unless gremlins' own report agrees with every result.
func (g *gremlins) drive(ctx context.Context, mutants []*mutant, workers int, test func(context.Context, *mutant) error) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	d := &desk{listener: listener, password: rand.Text(), mutants: mutants, test: test, tested: map[int]bool{}}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return d.serve(ctx, group) })
	var records []record
	group.Go(func() (err error) {
		records, err = g.unleash(ctx, standin.Switches(len(mutants)), []string{"conditionals-negation"}, workers, d)
		return errors.Join(err, listener.Close())
	})
	if err := group.Wait(); err != nil {
		return err
	}
	return agree(mutants, records, d.tested)
}

// A desk takes the questions of the stand-ins for go.
type desk struct {
	listener net.Listener
	password string
	mutants  []*mutant
	test     func(context.Context, *mutant) error

	mu     sync.Mutex
	tested map[int]bool
}

func (d *desk) address() string {
	if d == nil {
		return "none"
	}
	return d.listener.Addr().String() + " " + d.password
}

func (d *desk) serve(ctx context.Context, group *errgroup.Group) error {
	for {
		conn, err := d.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil
		} else if err != nil {
			return err
		}
		group.Go(func() error { return d.answer(ctx, conn) })
	}
}

func (d *desk) answer(ctx context.Context, conn net.Conn) error {
	defer func() { _ = conn.Close() }()
	_ = conn.SetReadDeadline(time.Now().Add(10 * time.Second))
	var (
		password string
		i        int
	)
	if _, _ = fmt.Fscanln(conn, &i, &password); password != d.password {
		return nil // not one of ours
	}
	if err := d.test(ctx, d.mutants[i]); err != nil {
		return err
	}
	d.mu.Lock()
	d.tested[i] = true
	d.mu.Unlock()
	_, err := fmt.Fprintln(conn, exitCode(d.mutants[i].status))
	return err
}
