package mutants

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/ttlcheck/ttlcheck/internal/proc"
)

// A suite is the tests of one package.
type suite struct {
	path, dir string
	main      *packages.Package
	links     map[string]bool // the packages in its binary

	// Learnt from the baseline.
	isolated bool
	took     time.Duration
	memory   int64
	tests    []string
}

// A run is what came of starting a test binary once.
type run struct {
	passed  bool
	stopped bool // it ran out of time or memory, or was killed from outside
	took    time.Duration
	memory  int64
	output  testOutput
}

// testOutput picks the names of top-level tests out of a test binary's output.
type testOutput struct {
	proc.Tail
	line            []byte
	started, failed []string
}

var testLine = regexp.MustCompile(`(=== RUN  |--- FAIL:) ([^\s/]+)( \(|$)`)

func (o *testOutput) Write(p []byte) (int, error) {
	const longest = 1024 // enough of a line to hold a test's name
	for part := range bytes.Lines(p) {
		o.line = append(o.line, part...)
		o.line = o.line[max(0, len(o.line)-longest):]
		if line, complete := bytes.CutSuffix(o.line, []byte("\n")); complete {
			o.note(line)
			o.line = o.line[:0]
		}
	}
	return o.Tail.Write(p)
}

func (o *testOutput) note(line []byte) {
	// An indented line is a test's own log, which may quote another run.
	if bytes.HasPrefix(line, []byte("  ")) || !bytes.Contains(line, []byte("--- FAIL")) && !bytes.Contains(line, []byte("=== RUN")) {
		return
	}
	if m := testLine.FindSubmatch(line); m != nil && m[1][0] == '=' {
		o.started = append(o.started, string(m[2]))
	} else if m != nil && !slices.Contains(o.failed, string(m[2])) {
		o.failed = append(o.failed, string(m[2]))
	}
}

// runBinary runs the tests until they end, or pass a limit of time or of resident memory.
func (b *builder) runBinary(ctx context.Context, from *build, s *suite, id int, limit time.Duration, args ...string) (*run, error) {
	limited, stop := context.WithTimeout(ctx, limit)
	defer stop()
	args = append(args, "-test.paniconexit0", "-test.skip="+b.options.Skip, fmt.Sprint("-test.short=", b.options.Short))
	cmd, err := b.command(limited, from, s, id, args...)
	if err != nil {
		return nil, err
	}
	r, start := new(run), time.Now()
	cmd.Stdout, cmd.Stderr = &r.output, &r.output
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start the tests of %s: %w", s.path, err)
	}
	peak := make(chan int64)
	go func() { peak <- watchMemory(limited, cmd.Process.Pid, s.memoryLimit(id), stop) }()
	err = proc.Wait(cmd)
	r.took = time.Since(start)
	stop()
	r.memory = <-peak

	if _, failed := errors.AsType[*exec.ExitError](err); err != nil && !failed && cmd.ProcessState == nil || ctx.Err() != nil {
		return nil, errors.Join(context.Cause(ctx), err)
	}
	r.passed = cmd.ProcessState.Success()
	r.stopped = !r.passed && (!cmd.ProcessState.Exited() || r.took >= limit) && len(r.output.failed) == 0
	return r, nil
}

// memoryLimit stops a mutant that allocates in an endless loop before it takes the machine down.
func (s *suite) memoryLimit(id int) int64 {
	if id <= baselineID {
		return 1 << 62
	}
	return 1<<30 + 4*s.memory
}

// watchMemory returns the most that a process held. It sees nothing where there is no /proc.
func watchMemory(ctx context.Context, pid int, limit int64, stop func()) (peak int64) {
	for tick := time.Tick(50 * time.Millisecond); peak <= limit; {
		select {
		case <-ctx.Done():
			return peak
		case <-tick:
		}
		var size, resident int64
		statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
		_, _ = fmt.Sscan(string(statm), &size, &resident)
		peak = max(peak, resident*int64(os.Getpagesize()))
	}
	stop()
	return peak
}

// only returns a -run pattern for just the named tests, unless pattern chooses among subtests.
func only(tests []string, pattern string) string {
	if len(tests) == 0 || strings.Contains(pattern, "/") {
		return pattern
	}
	return "^(" + strings.Join(tests, "|") + ")$"
}
