package e2e

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

const ms = time.Millisecond

func TestBounds(t *testing.T) {
	for _, row := range []struct {
		name              string
		reading           reading
		shortest, longest int64
	}{
		{"the most is rounded up", reading{pttl: 990, least: 8900 * time.Microsecond, most: 9*ms + 1}, 998, 1000},
		{"a whole most stays", reading{pttl: 990, least: 9 * ms, most: 10 * ms}, 999, 1000},
		{"another machine", reading{pttl: 990, least: 9 * ms, most: 10 * ms, drift: 1}, 998, 1001},
		{"no key", reading{pttl: noKey, least: 9 * ms, most: 10 * ms}, 0, 10},
		{"no key, on the server's clock", reading{pttl: noKey, most: 10 * ms, before: 500, after: 504}, 0, 4},
		{"within one tick", reading{pttl: 1000, most: ms, before: 500, after: 500, deadline: 1500}, 1000, 1000},
		{"a slow read", reading{pttl: 400, least: 600 * ms, most: 601 * ms, before: 500, after: 1101, deadline: 1501}, 1000, 1001},
		{"a slow write", reading{pttl: 999, most: 601 * ms, before: 500, after: 1101, deadline: 2101}, 1000, 1601},
	} {
		if shortest, longest, ok := row.reading.bounds(); shortest != row.shortest || longest != row.longest || !ok {
			t.Errorf("%s: got %d to %d, %v, want %d to %d", row.name, shortest, longest, ok, row.shortest, row.longest)
		}
	}
}

func TestBoundsAreOnlyForAKeyThatExpires(t *testing.T) {
	for pttl, want := range map[int64]props.State{-2: props.Missing, -1: props.Permanent, 0: props.Stored} {
		if got := (reading{pttl: pttl}).outcome(); got.State != want {
			t.Errorf("PTTL %d is read as: %v", pttl, got)
		}
	}
}

func TestAClockThatJumpsProvesNothing(t *testing.T) {
	for _, after := range []int64{504, 511} {
		o := reading{pttl: 5, least: 5 * ms, most: 10 * ms, before: 500, after: after, deadline: 510}.outcome()
		if o.Doubt != "the server's clock jumped" || o.Longest != props.Forever {
			t.Errorf("got %+v", o)
		}
	}
}

func TestSettle(t *testing.T) {
	// over is a lifetime from 1s to this much more.
	over := func(slack time.Duration) props.Outcome {
		return props.Outcome{State: props.Stored, Shortest: props.Lifetime(time.Second), Longest: props.Lifetime(time.Second + slack)}
	}
	doubted := func(o props.Outcome, doubt string) props.Outcome { o.Doubt = doubt; return o }
	const stalled = "the write or the read stalled in all 4 tries"
	permanent, jumped := props.Outcome{State: props.Permanent}, doubted(over(-1), "jumped")
	for _, row := range []struct {
		name  string
		unit  time.Duration
		tries []props.Outcome // each takes 1ms, and all must be used
		want  props.Outcome
	}{
		{"the next second is excluded", time.Second, []props.Outcome{over(time.Second), over(999 * ms)}, over(999 * ms)},
		{"a fault is final", time.Second, []props.Outcome{over(time.Second), permanent}, permanent},
		{"always stalled", time.Second, []props.Outcome{over(2e9), over(1e9), over(3e9), over(2e9)}, doubted(over(1e9), stalled)},
		{"always jumping", time.Second, []props.Outcome{jumped, jumped, jumped, jumped}, jumped},
		{"sharpened", ms, []props.Outcome{over(ms), over(0)}, over(0)},
		{"as sharp as it gets", ms, []props.Outcome{over(2e8), over(1e8), over(2e8), over(2e8), over(2e8)}, over(1e8)},
		{"too coarse", ms, []props.Outcome{over(2e8), over(1e8 + 1), over(2e8), over(2e8)}, doubted(over(1e8+1), stalled)},
	} {
		synctest.Test(t, func(t *testing.T) {
			left := row.tries
			got, err := settle(props.Contract{Unit: row.unit}, time.Second, func() (o props.Outcome, _ error) {
				if len(left) == 0 {
					return o, errors.New("one try too many")
				}
				time.Sleep(ms)
				o, left = left[0], left[1:]
				return o, nil
			})
			if got != row.want || err != nil || len(left) > 0 {
				t.Errorf("%s: got %#v, %v, with %d tries left", row.name, got, err, len(left))
			}
		})
	}
}
