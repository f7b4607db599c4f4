//go:build linux

package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ttlcheck/ttlcheck/e2e"
	"github.com/ttlcheck/ttlcheck/e2e/redistest"
	"github.com/ttlcheck/ttlcheck/normalize"
	"github.com/ttlcheck/ttlcheck/normalize/rediskv"
	"github.com/ttlcheck/ttlcheck/props"
)

func conversions() {
	testing.Init() // rapid.Check needs both of these
	flag.Parse()

	ttls := props.Contract{}.Sample(props.Options{Checks: 1000})
	var sink int64
	defer runtime.KeepAlive(&sink)
	integer := func() {
		for _, ttl := range ttls {
			sink += normalize.Seconds(ttl)
		}
	}
	float := func() {
		for _, ttl := range ttls {
			sink += max(1, int64(math.Ceil(ttl.Seconds())))
		}
	}
	inlined := strings.Contains(run(".", nil, "go", "build", "-gcflags=-m", "./normalize").output, "can inline Seconds\n")
	versus("`normalize.Seconds`, 1000 calls", median(1001, timed(integer)),
		fmt.Sprintf(", %.0f allocations, inlined: %t", testing.AllocsPerRun(10, integer), inlined), "float formula", median(1001, timed(float)))

	for _, checks := range []int{1000, 100_000} {
		check(flag.Set("rapid.checks", strconv.Itoa(checks)))
		durations := props.Contract{}.Durations()
		bare := func() {
			rapid.Check(quiet{}, func(t *rapid.T) {
				if normalize.Seconds(durations.Draw(t, "ttl")) < 1 {
					t.Fail()
				}
			})
		}
		ours := func() { check(props.Verify(normalize.Seconds, props.Contract{}, props.Options{Checks: checks}).Err()) }
		versus(fmt.Sprintf("`props.Verify`, %d checks", checks), median(9, timed(ours)), "", "bare rapid", median(9, timed(bare)))
	}
	check(flag.Set("rapid.checks", "100"))
}

// quiet is as much of a test as a passing rapid.Check uses.
type quiet struct{ rapid.TB }

func (quiet) Helper()             {}
func (quiet) Name() string        { return "bench" }
func (quiet) Failed() bool        { return false }
func (quiet) Logf(string, ...any) {}

func stores() {
	ctx := context.Background()
	server, stop, err := redistest.Start(ctx)
	check(err)
	defer stop()
	client := must(server.Connect(ctx))
	for _, unit := range []time.Duration{time.Second, time.Millisecond} {
		store := rediskv.Store{Client: client, Milliseconds: unit == time.Millisecond}
		set := func(ctx context.Context, key string, ttl time.Duration) error { return store.Set(ctx, key, "v", ttl) }
		for _, checks := range []int{0, 20_000} {
			var report props.Report
			took := median(3, timed(func() {
				report = e2e.Verify(ctx, server, set, props.Contract{Unit: unit}, props.Options{Checks: checks})
			}))
			check(report.Err())
			row(fmt.Sprintf("`e2e.Verify`, unit %v, %d cases", unit, len(report.Cases)), took,
				fmt.Sprintf(", %.0f cases a second", float64(len(report.Cases))/took.Seconds()))
		}
	}
}

func children() {
	run(".", nil, "go", "build", "-o", "bin/", "./examples/adapter")
	// A version manager's wrapper would be timed too.
	python := strings.TrimSpace(run(".", nil, "python3", "-c", "import sys; print(sys.executable)").output)
	for _, line := range []string{
		"func -- python3 examples/seconds.py",
		"func -checks 100000 -- python3 examples/seconds.py",
		"func -- node examples/seconds.mjs",
		"store -- bin/adapter",
		"store -checks 20000 -- bin/adapter",
		"watch -late 1s -zero any -negative any -- python3 examples/deadlines.py",
		"watch -checks 1000 -late 1s -zero any -negative any -- python3 examples/deadlines.py",
	} {
		argv := strings.Fields("bin/ttlcheck " + strings.Replace(line, "python3", python, 1))
		row("`ttlcheck "+line+"`", median(3, func() time.Duration { return run(".", nil, argv...).took }), "")
	}
}
