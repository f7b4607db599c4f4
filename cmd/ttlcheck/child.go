package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/ttlcheck/ttlcheck/e2e"
	"github.com/ttlcheck/ttlcheck/internal/proc"
	"github.com/ttlcheck/ttlcheck/internal/text"
)

const longestLine = 64 << 10

// A child is the program under test. It answers each line with one line.
type child struct {
	timeout time.Duration
	redact  func(string) string

	stdin   io.WriteCloser
	stderr  proc.Tail
	lines   chan string // closed when the output ends
	readErr error       // set before lines is closed
	kill    func()
	exited  chan struct{}
	exit    error // set before exited is closed

	mu      sync.Mutex
	slowest time.Duration
	failure error // once set, nothing that the child said can be trusted
}

// A breakdown is a child's failure to follow the protocol. It is never a refusal.
type breakdown string

func (b breakdown) Error() string      { return string(b) }
func (breakdown) Is(target error) bool { return target == e2e.ErrUnavailable }

func startChild(ctx context.Context, argv []string, redisURL string, timeout time.Duration) (*child, error) {
	ctx, kill := context.WithCancel(context.WithoutCancel(ctx)) // after an interrupt it may still have to tidy up
	c := &child{
		timeout: timeout, redact: e2e.Server{URL: redisURL}.Redact,
		lines: make(chan string, 1), kill: kill, exited: make(chan struct{}),
	}
	cmd := proc.Command(ctx, argv[0], argv[1:]...)
	cmd.Stderr = &c.stderr
	if redisURL != "" {
		cmd.Env = append(os.Environ(), "REDIS_URL="+redisURL)
	}
	// StdoutPipe would lose the last answer of a child that exits at once.
	stdout, childsEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = childsEnd.Close() }()
	cmd.Stdout = childsEnd
	if c.stdin, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		_ = stdout.Close()
		return nil, fmt.Errorf("cannot start the command, which is run without a shell: %w", err)
	}
	go func() { c.exit = proc.Wait(cmd); close(c.exited) }()
	go c.read(ctx, stdout)
	return c, nil
}

func (c *child) read(ctx context.Context, stdout io.ReadCloser) {
	defer close(c.lines)
	defer func() { _ = stdout.Close() }()
	scanner := bufio.NewScanner(stdout)
	scanner.Buffer(nil, longestLine+len("\r\n"))
	for scanner.Scan() {
		if len(scanner.Bytes()) > longestLine {
			c.readErr = bufio.ErrTooLong
			return
		}
		select {
		case c.lines <- scanner.Text():
		case <-ctx.Done():
			return
		}
	}
	c.readErr = scanner.Err()
}

// ask sends a request and hands the answer to understand, which reports whether it is one.
func (c *child) ask(ctx context.Context, request string, understand func(answer string) bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failure != nil {
		return c.failure
	}
	if err := context.Cause(ctx); err != nil {
		return breakdown(err.Error())
	}
	start := time.Now()
	timer := time.NewTimer(c.timeout)
	defer timer.Stop()
	_, _ = fmt.Fprintln(c.stdin, request) // if the child is gone, its output ends and says how
	select {
	case line, ok := <-c.lines:
		c.slowest = max(c.slowest, time.Since(start))
		switch {
		case !ok:
			return c.fail(c.whyNoAnswer())
		case !understand(strings.Trim(line, " \t\r\ufeff")):
			return c.stray(line)
		}
		return nil
	case <-timer.C:
		return c.fail(fmt.Sprintf("the command gave no answer in %v: it must flush a line after each request (or raise -timeout)", c.timeout))
	case <-ctx.Done():
		return c.fail(context.Cause(ctx).Error())
	}
}

func (c *child) whyNoAnswer() string {
	if errors.Is(c.readErr, bufio.ErrTooLong) {
		return "the command wrote a line of over 64 KiB"
	}
	select {
	case <-c.exited:
		if c.exit != nil {
			return fmt.Sprintf("the command crashed (%v)", c.exit)
		}
		return "the command exited without an answer: it must read requests until its input ends"
	case <-time.After(time.Second):
		return "the command closed its output"
	}
}

func (c *child) stray(line string) error {
	return c.fail(fmt.Sprintf("stray output %.200q: only answers belong on standard output", c.redact(line)))
}

func (c *child) fail(cause string) error {
	c.kill()
	<-c.exited
	if stderr := c.stderr.String(); strings.TrimSpace(stderr) != "" {
		cause += "\nIts standard error ends:" + text.Quote(c.redact(stderr))
	}
	c.failure = breakdown(cause)
	return c.failure
}

// stop ends the child. It fails if an answer is left over, because then the
// earlier answers were matched with the wrong requests.
func (c *child) stop() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer func() { c.kill(); <-c.exited }()
	if c.failure != nil {
		return nil
	}
	_ = c.stdin.Close()
	select {
	case line, ok := <-c.lines:
		if ok {
			return c.stray(line)
		}
		if c.readErr != nil {
			return c.fail(c.whyNoAnswer())
		}
	case <-time.After(100*time.Millisecond + c.slowest):
	}
	return nil
}
