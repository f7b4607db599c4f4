// Redis' SETEX takes only positive whole seconds, so a TTL of 1.5s, 500ms or 0
// must become max(1, ceil(seconds)). This page is the proof that ours does.
//
// make mutate runs only these tests, and fails unless they notice every wrong
// version of the conversion. The row for 1.4s is the one that is usually
// missing: without it, rounding to the nearest second passes the table.
package ttlcheck_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"pgregory.net/rapid"

	"github.com/ttlcheck/ttlcheck/normalize"
	"github.com/ttlcheck/ttlcheck/normalize/rediskv"
	"github.com/ttlcheck/ttlcheck/props"
)

var table = []struct {
	ttl     time.Duration
	seconds int64
}{
	{time.Second, 1},
	{5 * time.Minute, 300},
	{1500 * time.Millisecond, 2},
	{1400 * time.Millisecond, 2}, // up, not to the nearest
	{500 * time.Millisecond, 1},
	{time.Millisecond, 1},
	{0, 1}, // from here on, the floor
	{-time.Millisecond, 1},
	{-30 * time.Second, 1},
	{-time.Hour, 1},
}

func TestSeconds(t *testing.T) {
	for _, row := range table {
		if got := normalize.Seconds(row.ttl); got != row.seconds {
			t.Errorf("Seconds(%v) = %d, want %d", row.ttl, got, row.seconds)
		}
	}
}

// For any duration the result is positive, it is never below the requested
// time, whole units are unchanged, and no smaller result would do.
func TestProperties(t *testing.T) {
	props.Check(t, normalize.Seconds, props.Contract{})
	props.Check(t, normalize.Milliseconds, props.Contract{Unit: time.Millisecond})
}

func FuzzSeconds(f *testing.F) { props.Fuzz(f, normalize.Seconds, props.Contract{}) }

// A recorder stands in for Redis: it keeps each command and gives a fixed answer.
type recorder struct {
	sent   [][]any
	answer any
	err    error
}

func (r *recorder) Do(_ context.Context, args ...any) *redis.Cmd {
	r.sent = append(r.sent, args)
	return redis.NewCmdResult(r.answer, r.err)
}

func (r *recorder) wantOnly(t *testing.T, call string, want ...any) {
	t.Helper()
	if len(r.sent) != 1 || !slices.Equal(r.sent[0], want) {
		t.Errorf("%s sent %#v, want %#v", call, r.sent, want)
	}
}

func TestAdapterSendsTheCount(t *testing.T) {
	for _, row := range table {
		var client recorder
		if err := (rediskv.Store{Client: &client}).Set(t.Context(), "k", "v", row.ttl); err != nil {
			t.Fatal(err)
		}
		client.wantOnly(t, fmt.Sprintf("Set(%v)", row.ttl), "setex", "k", row.seconds, "v")
	}
}

// That is the story. The rest holds the other units, options and conversions to the same standard.

func TestAdapterAlternatives(t *testing.T) {
	for _, row := range []struct {
		store rediskv.Store
		ttl   time.Duration
		want  []any
	}{
		{rediskv.Store{Milliseconds: true}, time.Second + 1, []any{"set", "k", "v", "px", int64(1001)}},
		{rediskv.Store{Milliseconds: true}, 0, []any{"set", "k", "v", "px", int64(1)}},
		{rediskv.Store{DeleteNonPositive: true}, 1, []any{"setex", "k", int64(1), "v"}},
		{rediskv.Store{DeleteNonPositive: true}, 0, []any{"del", "k"}},
		{rediskv.Store{DeleteNonPositive: true, Milliseconds: true}, -1, []any{"del", "k"}},
	} {
		client := recorder{err: errors.New("down")}
		row.store.Client = &client
		if err := row.store.Set(t.Context(), "k", "v", row.ttl); !errors.Is(err, client.err) {
			t.Errorf("Set(%v) = %v, want the client's error", row.ttl, err)
		}
		client.wantOnly(t, fmt.Sprintf("Set(%v)", row.ttl), row.want...)
	}
}

func TestAdapterGet(t *testing.T) {
	down := errors.New("down")
	for want, client := range map[string]recorder{
		`"v" true <nil>`: {answer: "v"},
		`"" false <nil>`: {err: redis.Nil},
		`"" false down`:  {err: down},
	} {
		value, found, err := rediskv.Store{Client: &client}.Get(t.Context(), "k")
		if got := fmt.Sprintf("%q %v %v", value, found, err); got != want {
			t.Errorf("Get = %s, want %s", got, want)
		}
		client.wantOnly(t, "Get", "get", "k")
	}
}

func TestAnyUnit(t *testing.T) {
	for _, unit := range []time.Duration{1, 7, time.Minute, math.MaxInt64} {
		props.Check(t, func(ttl time.Duration) int64 { return normalize.Units(ttl, unit) }, props.Contract{Unit: unit})
	}
	defer func() {
		if got := recover(); got != "normalize: unit must be positive" {
			t.Errorf("Units(1s, 0) panics with %v", got)
		}
	}()
	normalize.Units(time.Second, 0)
}

// instants generates times from 2001 to 2033, on a second and within one.
var instants = rapid.Custom(func(t *rapid.T) time.Time {
	return time.Unix(rapid.Int64Range(1e9, 2e9).Draw(t, "second"), rapid.SampledFrom([]int64{0, 1, 4e8, 6e8, 1e9 - 1}).Draw(t, "phase"))
})

var ttls = rapid.OneOf(rapid.SampledFrom(props.Contract{}.Edges()), props.Contract{}.Durations())

func TestDeadline(t *testing.T) {
	for ttl, want := range map[time.Duration]int64{
		600 * time.Millisecond: 101, 700 * time.Millisecond: 102, time.Second: 102, 0: 102, -time.Hour: 102,
	} {
		if got := normalize.Deadline(time.Unix(100, 4e8), ttl); got != want {
			t.Errorf("Deadline(100.4, %v) = %d, want %d", ttl, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		now, ttl := instants.Draw(t, "now"), max(1, ttls.Draw(t, "ttl"))
		late := time.Unix(normalize.Deadline(now, ttl), 0).Sub(now.Add(ttl))
		if late < 0 || late >= time.Second {
			t.Fatalf("Deadline(%v, %v) is %v late, want from 0 to under 1s", now, ttl, late)
		}
	})
}

func TestMemcached(t *testing.T) {
	const month = 30 * 24 * time.Hour
	now := time.Unix(2e9, 0)
	last := (math.MaxInt32 - 2e9 - 1) * time.Second
	for _, row := range []struct {
		now  time.Time
		ttl  time.Duration
		want int32 // 0 for an error
	}{
		{now, 0, 2},
		{now, 500 * time.Millisecond, 2},
		{now, 1400 * time.Millisecond, 3},
		{now, month - time.Second, 2_592_000},
		{now, month, 2_002_592_001},
		{now, last, math.MaxInt32},
		{now, last + 1, 0},
		{time.Unix(-1, 0), month, 0}, // a date this early would be read as 30 days
		{time.Time{}, month, 0},
	} {
		if got, err := normalize.Memcached(row.now, row.ttl); got != row.want || (err != nil) != (row.want == 0) {
			t.Errorf("Memcached(%d, %v) = %d, %v, want %d", row.now.Unix(), row.ttl, got, err, row.want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		now, ttl := instants.Draw(t, "now"), max(1, ttls.Draw(t, "ttl"))
		expiry, err := normalize.Memcached(now, ttl)
		if fits := !now.Add(ttl).After(time.Unix(math.MaxInt32-1, 0)); fits != (err == nil) {
			t.Fatalf("Memcached(%v, %v) = %d, %v", now, ttl, expiry, err)
		}
		end := time.Unix(int64(expiry), 0)
		if relative := time.Duration(expiry) * time.Second; relative <= month {
			end = now.Add(relative)
		}
		if late := end.Sub(now.Add(ttl)); err == nil && (late < time.Second || late >= 2*time.Second) {
			t.Fatalf("Memcached(%v, %v) is %v late, want the 1s tick and under 1s more", now, ttl, late)
		}
	})
}
