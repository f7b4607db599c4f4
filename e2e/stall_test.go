package e2e_test

import (
	"context"
	"flag"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ttlcheck/ttlcheck/e2e"
	"github.com/ttlcheck/ttlcheck/normalize/rediskv"
	"github.com/ttlcheck/ttlcheck/props"
)

func TestTheTable(t *testing.T) {
	r := newRig(t)
	report := r.verify(t, r.reference(rediskv.Store{}), props.Contract{})
	report.Assert(t)
	for ttl, want := range map[time.Duration]string{
		second: "1s", 5 * time.Minute: "5m", 1500 * ms: "2s", 1400 * ms: "2s", 500 * ms: "1s", ms: "1s",
		0: "1s", -ms: "1s", -30 * second: "1s", -time.Hour: "1s", 30 * second: "30s",
	} {
		i := slices.IndexFunc(report.Cases, func(k props.Case) bool { return k.TTL == ttl })
		if i < 0 || report.Cases[i].String() != "lives "+want {
			t.Errorf("set(%v) is not seen to live %s", ttl, want)
		}
	}
}

// stalled checks set with a stall after each of the first few writes of ttl.
// It also returns what TTL answered after the first stall.
func (r rig) stalled(ctx context.Context, set e2e.SetFunc, ttl, stall time.Duration, times int) (props.Report, time.Duration) {
	var (
		written string
		answers []time.Duration
	)
	noting := func(ctx context.Context, key string, d time.Duration) error {
		if written = ""; d == ttl {
			written = key
		}
		return set(ctx, key, d)
	}
	pause := func() {
		if written != "" && len(answers) < times {
			time.Sleep(stall)
			answers = append(answers, r.client.TTL(ctx, written).Val())
		}
	}
	return e2e.VerifyPausing(ctx, r.Server, noting, props.Contract{}, props.Options{Checks: 1, Seed: 1}, pause), answers[0]
}

// slow marks a test that waits in real time.
func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("waits in real time")
	}
	t.Parallel()
}

// together runs the functions at once, since they mostly sleep.
func together(functions ...func()) {
	var group sync.WaitGroup
	for _, f := range functions {
		group.Go(f)
	}
	group.Wait()
}

func TestBoundsHoldWhereAnExactComparisonFails(t *testing.T) {
	slow(t)
	r := realRig(t)
	check := func(ttl, stall time.Duration) func() {
		return func() {
			report, answer := r.stalled(t.Context(), r.reference(rediskv.Store{}), ttl, stall, 1)
			if answer == ttl {
				t.Errorf("%v after set(%v), TTL still answers %v", stall, ttl, answer)
			}
			report.Assert(t)
		}
	}
	together(check(second, 600*ms), check(30*second, 600*ms), check(second, 900*ms), check(30*second, 900*ms))
}

func TestAStallNeverPassesAFault(t *testing.T) {
	slow(t)
	r := realRig(t)
	check := func(ttl time.Duration, words ...any) func() {
		return func() {
			report, _ := r.stalled(t.Context(), r.except(is(ttl), words...), ttl, 1100*ms, 100)
			if report.Verdict == props.Sound {
				t.Errorf("%v for %v passes", words, ttl)
			}
		}
	}
	together(
		check(second, "set", "KEY", "v"),
		check(second, "ping"),
		check(30*second, "ping"),
		check(30*second, "setex", "KEY", 29, "v"),
		check(30*second, "setex", "KEY", 31, "v"),
		func() {
			report, _ := r.stalled(t.Context(), r.reference(rediskv.Store{}), second, 1100*ms, 100)
			wantDoubt(t, report, "at TTL 1s: the write or the read stalled in all 4 tries")
		},
		func() {
			report, _ := r.stalled(t.Context(), r.reference(rediskv.Store{}), second, 1100*ms, 3)
			report.Assert(t)
		},
	)
}

func TestAMillisecondPassStatesItsResolution(t *testing.T) {
	slow(t)
	r := newRig(t)
	dawdling := func(ctx context.Context, key string, ttl time.Duration) error {
		time.Sleep(3 * ms)
		return r.reference(rediskv.Store{Milliseconds: true})(ctx, key, ttl)
	}
	report := r.verify(t, dawdling, props.Contract{Unit: ms})
	if report.Assert(t); report.Resolution < 2*ms || !strings.Contains(report.Summary(), ", resolved to ") {
		t.Errorf("got %v, want it resolved to about 3ms", report)
	}
}

var soak = flag.Bool("soak", false, "run the long tests that keep every core busy")

func keepCoresBusy(t *testing.T) {
	t.Helper()
	if !*soak {
		t.Skip("run by make soak")
	}
	for range 2 * runtime.NumCPU() {
		go func() {
			for t.Context().Err() == nil {
				continue
			}
		}()
	}
}

func TestSoakRightWritesAreNeverAccused(t *testing.T) {
	keepCoresBusy(t)
	r := realRig(t)
	for _, unit := range []time.Duration{second, ms} {
		set := r.reference(rediskv.Store{Milliseconds: unit == ms})
		report := e2e.Verify(t.Context(), r.Server, set, props.Contract{Unit: unit}, props.Options{Checks: 100_000})
		report.Assert(t)
	}
}
