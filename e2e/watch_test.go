package e2e_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ttlcheck/ttlcheck/e2e"
	"github.com/ttlcheck/ttlcheck/normalize"
	"github.com/ttlcheck/ttlcheck/props"
)

// A table is a store in memory that filters on a deadline, as SQL stores do.
type table struct {
	deadline func(now time.Time, ttl time.Duration) time.Time // the zero time leaves the row alone
	refuse   func(ttl time.Duration) error
	stall    func() // runs before and after each operation

	rows sync.Map
}

func (s *table) pause() {
	if s.stall != nil {
		s.stall()
	}
}

func (s *table) set(_ context.Context, key string, ttl time.Duration) error {
	s.pause()
	defer s.pause()
	if s.refuse != nil && s.refuse(ttl) != nil {
		return s.refuse(ttl)
	}
	if deadline := s.deadline(time.Now(), ttl); !deadline.IsZero() {
		s.rows.Store(key, deadline)
	}
	return nil
}

func (s *table) get(_ context.Context, key string) (bool, error) {
	s.pause()
	defer s.pause()
	deadline, ok := s.rows.Load(key)
	return ok && time.Now().Before(deadline.(time.Time)), nil
}

// observe runs on a fake clock, so nothing really waits.
func observe(t *testing.T, s *table, c props.Contract) (report props.Report, took time.Duration) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		report = e2e.Observe(t.Context(), s.set, s.get, c, props.Options{Seed: 1})
		took = time.Since(start)
	})
	return report, took
}

func exact(now time.Time, ttl time.Duration) time.Time { return now.Add(ttl) }

func rounded(now time.Time, ttl time.Duration) time.Time {
	return now.Add(time.Duration(normalize.Seconds(ttl)) * second)
}

func cut(now time.Time, ttl time.Duration) time.Time { return rounded(now, ttl).Truncate(second) }

// but is rounded, but for the TTLs that match.
func but(match func(time.Duration) bool, lifetime time.Duration) *table {
	return &table{deadline: func(now time.Time, ttl time.Duration) time.Time {
		if match(ttl) {
			return now.Add(lifetime)
		}
		return rounded(now, ttl)
	}}
}

var exactMilliseconds = props.Contract{Unit: ms, Zero: props.Expire, Negative: props.Expire}

func TestWatchPassesRightStores(t *testing.T) {
	for contract, s := range map[props.Contract]*table{
		{}:                {deadline: rounded},
		exactMilliseconds: {deadline: exact},
		{Late: second}: {deadline: func(now time.Time, ttl time.Duration) time.Time {
			return time.Unix(normalize.Deadline(now, ttl), 0)
		}},
		{Early: second, Zero: props.Any, Negative: props.Any}: {deadline: cut},
		{Zero: props.Persist}:                  but(is(0), 1000*day),
		{Zero: props.Any, Negative: props.Any}: but(nonPositive, time.Hour),
		{Max: 2 * second}:                      but(func(d time.Duration) bool { return d > 2*second }, 2*second),
		{Zero: props.Reject, Negative: props.Reject}: {deadline: rounded, refuse: func(ttl time.Duration) error {
			return map[bool]error{true: errors.New("bad TTL")}[ttl <= 0]
		}},
	} {
		if report, took := observe(t, s, contract); report.Err() != nil || took > 5*second {
			t.Errorf("%#v: after %v on the fake clock: %v", contract, took, report)
		}
	}
}

func TestWatchCatches(t *testing.T) {
	for want, s := range map[string]*table{
		"set(1s) lives 0s to ":                   {deadline: cut},
		"set(1.4s) lives 7":                      but(is(1400*ms), second),
		"set(1.999s) lives 1.7":                  but(is(1999*ms), 1900*ms),
		"set(1s) lives 1.0":                      but(is(second), 1020*ms),
		"set(500ms) is still there after 3.998s": but(short, time.Hour),
		"set(-30s) leaves no value":              but(is(-30*second), 0),
		"set(744h) leaves no value":              but(func(d time.Duration) bool { return d > 30*day }, 0),
		"set(8760h) lives 2.7":                   but(func(d time.Duration) bool { return d > 100*day }, 3*second),
		`set(1ms) fails with "too short", want 1s: `: {deadline: rounded, refuse: func(ttl time.Duration) error {
			return map[bool]error{true: errors.New("too short")}[ttl == ms]
		}},
	} {
		report, _ := observe(t, s, props.Contract{})
		wantFinding(t, report, want)
	}
}

func TestWatchStoresAnOldValueFirst(t *testing.T) {
	ignoring := &table{deadline: func(now time.Time, ttl time.Duration) time.Time {
		if ttl <= 0 {
			return time.Time{}
		}
		return exact(now, ttl)
	}}
	report, _ := observe(t, ignoring, exactMilliseconds)
	wantFinding(t, report, "set(0s) is still there")
}

func TestWatchNeverAccusesForAStall(t *testing.T) {
	for _, stall := range []time.Duration{10 * ms, 300 * ms, 1100 * ms, 6 * second} {
		for _, every := range []int64{1, 7, 101} {
			var calls atomic.Int64
			stalling := func() {
				if calls.Add(1)%every == 0 {
					time.Sleep(stall)
				}
			}
			if report, _ := observe(t, &table{deadline: rounded, stall: stalling}, props.Contract{}); report.Verdict == props.Faulty {
				t.Errorf("with %v every %d steps: %v", stall, every, report)
			}
			if report, _ := observe(t, &table{deadline: cut, stall: stalling}, props.Contract{}); report.Verdict == props.Sound {
				t.Errorf("with %v every %d steps, a cut deadline passes", stall, every)
			}
		}
	}
}

func TestWatchRetriesAfterAStall(t *testing.T) {
	var start time.Time
	var once sync.Once
	report, _ := observe(t, &table{deadline: rounded, stall: func() {
		once.Do(func() { start = time.Now() })
		if age := time.Since(start); age > second && age < 2*second {
			time.Sleep(2*second - age)
		}
	}}, props.Contract{})
	report.Assert(t)
}

func TestWatchWithAMinimum(t *testing.T) {
	atLeast := func(least time.Duration) props.Report {
		report, _ := observe(t, but(func(d time.Duration) bool { return d < least }, least), props.Contract{Min: least})
		return report
	}
	atLeast(14 * second).Assert(t)
	wantDoubt(t, atLeast(14*second+1), "whether values ever expire")

	// That a TTL of 0 leaves nothing does not show that the others end.
	report, _ := observe(t, but(is(0), 0), props.Contract{Late: math.MaxInt64, Zero: props.Expire})
	wantDoubt(t, report, "whether values ever expire")
	report, _ = observe(t, &table{deadline: func(now time.Time, ttl time.Duration) time.Time {
		return now.Add(max(ttl, map[bool]time.Duration{true: time.Minute}[ttl != 0]))
	}}, props.Contract{Min: time.Minute, Zero: props.Expire})
	wantDoubt(t, report, "whether values ever expire")
}

func TestWatchCouldNotTell(t *testing.T) {
	store := &table{deadline: rounded}
	down := errors.New("down")
	for want, row := range map[string]struct {
		set     e2e.SetFunc
		get     e2e.GetFunc
		options props.Options
	}{
		"get finds a key that was never set":  {set: store.set, get: func(context.Context, string) (bool, error) { return true, nil }},
		"get fails for a key that was never":  {set: store.set, get: func(context.Context, string) (bool, error) { return false, down }},
		"fails for an ordinary TTL of 1s too": {set: func(context.Context, string, time.Duration) error { return down }, get: store.get},
		"checks is 1001, want at most 1000":   {options: props.Options{Checks: 1001}},
		"at TTL 1s: the store is unavailable": {
			set: func(_ context.Context, _ string, ttl time.Duration) error {
				return map[bool]error{true: e2e.ErrUnavailable}[ttl == second]
			},
			get: store.get, options: props.Options{Checks: 1000},
		},
		"checks is -1": {options: props.Options{Checks: -1}},
		": get: down": {set: store.set, get: func(ctx context.Context, key string) (bool, error) {
			found, _ := store.get(ctx, key)
			return false, map[bool]error{true: down}[found]
		}},
	} {
		synctest.Test(t, func(t *testing.T) {
			wantDoubt(t, e2e.Observe(t.Context(), row.set, row.get, props.Contract{}, row.options), want)
		})
	}
	wantDoubt(t, e2e.Observe(t.Context(), nil, nil, props.Contract{Late: -1}, props.Options{}), "bad contract")
}

func TestWatchLeavesNothingForLong(t *testing.T) {
	for _, limit := range []time.Duration{2 * second, time.Minute} { // the first interrupts it
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			defer cancel()
			store := &table{deadline: rounded}
			report := e2e.Observe(ctx, store.set, store.get, props.Contract{}, props.Options{})
			if (report.Verdict == props.Sound) != (limit == time.Minute) {
				t.Errorf("within %v: %v", limit, report)
			}
			for key, deadline := range store.rows.Range {
				if left := time.Until(deadline.(time.Time)); left > second {
					t.Fatalf("within %v: %s is left for %v", limit, key, left)
				}
			}
		})
	}
}

func TestWatchLeavesNothingForEverInAStoreThatTruncates(t *testing.T) {
	store := but(short, 1000*day)
	observe(t, store, exactMilliseconds)
	for key, deadline := range store.rows.Range {
		if deadline.(time.Time).Year() > 2000 { // where the fake clock starts
			t.Fatalf("%s is left until %v", key, deadline)
		}
	}
}

func TestSoakWatch(t *testing.T) {
	keepCoresBusy(t)
	verdicts := map[string][]props.Verdict{}
	for range 20 {
		for name, s := range map[string]*table{"right": {deadline: rounded}, "cut": {deadline: cut}} {
			verdicts[name] = append(verdicts[name], e2e.Observe(t.Context(), s.set, s.get, props.Contract{}, props.Options{}).Verdict)
		}
	}
	t.Log(verdicts)
	if slices.Contains(verdicts["right"], props.Faulty) || !slices.Equal(verdicts["cut"], slices.Repeat([]props.Verdict{props.Faulty}, 20)) {
		t.Error("want no right store accused, and every cut deadline caught")
	}
}
