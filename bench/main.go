//go:build linux

// Command bench times every interface of ttlcheck beside its peer, and prints
// one Markdown table. make bench builds what it needs and runs it from the root.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/ttlcheck/ttlcheck/internal/text"
)

func main() {
	fmt.Print(text.Row("What", "ttlcheck", "Peer", "Peer ÷ ttlcheck"), text.Row("---", "---", "---", "---"))
	conversions()
	stores()
	children()
	mutation()
}

func row(what string, ours time.Duration, remark string) {
	fmt.Print(text.Row(what, short(ours)+remark, "", ""))
}

func versus(what string, ours time.Duration, remark, peer string, theirs time.Duration) {
	fmt.Print(text.Row(what, short(ours)+remark, peer+": "+short(theirs), fmt.Sprintf("%.1f", float64(theirs)/float64(ours))))
}

// short keeps three figures.
func short(d time.Duration) string {
	step := time.Duration(1)
	for d/step >= 1000 {
		step *= 10
	}
	return d.Round(step).String()
}

func median(runs int, measure func() time.Duration) time.Duration {
	times := make([]time.Duration, runs)
	for i := range times {
		times[i] = measure()
	}
	slices.Sort(times)
	return times[runs/2]
}

func timed(f func()) func() time.Duration {
	return func() time.Duration {
		start := time.Now()
		f()
		return time.Since(start)
	}
}

// A process is what came of running a command.
type process struct {
	output string
	took   time.Duration
	memory int // the most MiB held by it or by any one of its children
}

// run accepts a verdict, which is exit code 0 or 1, and nothing else.
func run(dir string, env []string, argv ...string) process {
	cmd := exec.CommandContext(context.Background(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	start := time.Now()
	output, err := cmd.CombinedOutput()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		log.Fatalf("%v: %v\n%s", argv, err, output)
	}
	return process{string(output), time.Since(start), int(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10)}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
