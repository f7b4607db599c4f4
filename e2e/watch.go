package e2e

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ttlcheck/ttlcheck/props"
)

// A GetFunc reports whether a reader finds a value under key. It must not extend the value's life.
type GetFunc func(ctx context.Context, key string) (found bool, err error)

const (
	defaultWatches = 100
	mostWatches    = 1000

	// A watch lasts longer than usual only if the contract lets no value end sooner.
	usualWatch   = 4 * time.Second
	longestWatch = 15 * time.Second

	// tail is how long a value is still looked for after it should have gone.
	tail = 500 * time.Millisecond
)

// Watch fails the test unless a reader sees the values that set writes live as
// long as the contract says. It takes about five seconds, and calls set and get
// from several goroutines at once.
func Watch(t testing.TB, set SetFunc, get GetFunc, c props.Contract) {
	t.Helper()
	Observe(t.Context(), set, get, c, props.Options{}).Assert(t)
}

// Observe is [Watch] with the verdict as a value.
func Observe(ctx context.Context, set SetFunc, get GetFunc, c props.Contract, o props.Options) props.Report {
	if err := c.Validate(); err != nil {
		return props.CouldNotTell(c, err)
	}
	if o.Checks < 0 || o.Checks > mostWatches {
		return props.CouldNotTell(c, fmt.Errorf("checks is %d, want at most %d and not negative", o.Checks, mostWatches))
	}
	o = o.OrDefault(defaultWatches)
	o.Checks = min(o.Checks, mostWatches) // rapid's own setting may be higher

	w := watcher{set: set, get: get, contract: c, keys: newKeyring(), span: usualWatch}
	if _, soonest := c.Window(shortest(c)); soonest <= props.Lifetime(longestWatch-2*tail) {
		w.span = max(w.span, time.Duration(soonest)+2*tail) //ttlcheck:excuse floor-zero-only: neither can be negative
	}
	defer w.close(ctx)
	if err := w.calibrate(ctx); err != nil {
		return props.CouldNotTell(c, err)
	}
	cases, err := w.watchAll(ctx, plan(c, o))
	if err != nil {
		return props.CouldNotTell(c, err)
	}

	report := props.Review(cases, c)
	report.Seed = o.Seed
	report.Unchecked = append(report.Unchecked, fmt.Sprintf("what happens to a value after its first %v", w.span))
	sawOneEnd := slices.ContainsFunc(cases, func(k props.Case) bool {
		return c.Policy(k.TTL) == props.Clamp && w.endsInTime(k.TTL)
	})
	if !sawOneEnd && report.Verdict == props.Sound {
		report.Verdict = props.Unknown
		report.Doubts = []string{fmt.Sprintf("whether values ever expire: the contract lets all outlive a watch of %v", longestWatch)}
	}
	return report
}

// shortest returns a TTL that c stores, and that ends as soon as any is seen to.
func shortest(c props.Contract) time.Duration {
	return cmp.Or(c.Min, c.Unit, time.Second)
}

// A write is a TTL, and how far into a second of the wall clock to store it.
type write struct{ ttl, phase time.Duration }

// plan returns the writes of a watch, simplest first. The short ones recur at
// five phases, since a deadline that is cut to whole seconds shows only at some.
func plan(c props.Contract, o props.Options) []write {
	const ms, day = time.Millisecond, 24 * time.Hour
	var writes []write
	add := func(ttl, phase time.Duration) {
		if ttl > 0 || c.Policy(ttl) != props.Any {
			writes = append(writes, write{ttl, phase})
		}
	}
	for _, ttl := range []time.Duration{1000 * ms, 1500 * ms, 1400 * ms, 500 * ms, 2000 * ms, 1999 * ms, shortest(c)} {
		for _, phase := range []time.Duration{900 * ms, 700 * ms, 500 * ms, 300 * ms, 100 * ms} {
			add(ttl, phase)
		}
	}
	for i, ttl := range []time.Duration{
		ms, 0, -30 * time.Second, -ms, 30 * time.Second, time.Hour, day, 30 * day, 31 * day, 365 * day, 1, -1, c.Max, 2 * c.Max,
	} {
		add(ttl, time.Duration(i)*70*ms)
	}
	for i, ttl := range c.Sample(o) {
		add(ttl.Abs()%(2*time.Second), time.Duration(i)*383*ms%time.Second)
	}
	return writes
}

func (w *watcher) watchAll(ctx context.Context, writes []write) ([]props.Case, error) {
	cases := make([]props.Case, len(writes))
	group, watching := errgroup.WithContext(ctx)
	for i, write := range writes {
		group.Go(func() error {
			o, err := settle(w.contract, write.ttl, func() (props.Outcome, error) { return w.watch(watching, write) })
			if cases[i] = (props.Case{TTL: write.ttl, Outcome: o}); err != nil {
				return fmt.Errorf("at TTL %s: %w", cases[i].Input(), err)
			}
			return nil
		})
	}
	return cases, group.Wait()
}
