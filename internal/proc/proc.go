// Package proc runs child processes so that none outlives its purpose.
package proc

import (
	"context"
	"errors"
	"os/exec"
	"sync"
	"time"
)

// Command is [exec.CommandContext] for a process that leads its own group.
// When ctx ends, the whole group is killed.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	cmd.WaitDelay = 100 * time.Millisecond // a grandchild may hold the pipes open
	return cmd
}

// Wait waits for a started [Command], then kills whatever it left running.
func Wait(cmd *exec.Cmd) error {
	err := cmd.Wait()
	_ = killGroup(cmd.Process) // fails when the group is empty, as it usually is
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// Run starts a [Command] and calls [Wait].
func Run(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	return Wait(cmd)
}

// A Tail is a writer that keeps the last few kilobytes. It is safe for concurrent use.
type Tail struct {
	mu   sync.Mutex
	text []byte
}

const tailSize = 8 << 10

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-tailSize):]
	return len(p), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
