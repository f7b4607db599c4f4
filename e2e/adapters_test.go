package e2e_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/ttlcheck/ttlcheck/e2e"
	"github.com/ttlcheck/ttlcheck/e2e/redistest"
	"github.com/ttlcheck/ttlcheck/normalize"
	"github.com/ttlcheck/ttlcheck/normalize/rediskv"
	"github.com/ttlcheck/ttlcheck/props"
)

const (
	ms     = time.Millisecond
	second = time.Second
	day    = 24 * time.Hour
)

// A rig is a server and a client for adapters to use.
type rig struct {
	e2e.Server
	client redis.UniversalClient
}

func newRig(t testing.TB) rig {
	t.Helper()
	server := redistest.New(t)
	client, err := server.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return rig{server, client}
}

func realRig(t *testing.T) rig {
	t.Helper()
	r := newRig(t)
	if r.Simulated {
		t.Skip("needs real Redis")
	}
	return r
}

func (r rig) verify(t testing.TB, set e2e.SetFunc, c props.Contract) props.Report {
	return e2e.Verify(t.Context(), r.Server, set, c, props.Options{Checks: 20, Seed: 1})
}

// sending returns an adapter that sends the command which words gives for each TTL.
func (r rig) sending(words func(key string, ttl time.Duration) []any) e2e.SetFunc {
	return func(ctx context.Context, key string, ttl time.Duration) error {
		if command := words(key, ttl); command != nil {
			return r.client.Do(ctx, command...).Err()
		}
		return errors.New("bad TTL")
	}
}

func (r rig) setex(count func(time.Duration) any) e2e.SetFunc {
	return r.sending(func(key string, ttl time.Duration) []any { return []any{"setex", key, count(ttl), "v"} })
}

func (r rig) reference(s rediskv.Store) e2e.SetFunc {
	s.Client = r.client
	return func(ctx context.Context, key string, ttl time.Duration) error { return s.Set(ctx, key, "v", ttl) }
}

// except is the reference adapter, but for the TTLs that match. Its words may name KEY.
func (r rig) except(match func(time.Duration) bool, words ...any) e2e.SetFunc {
	return r.sending(func(key string, ttl time.Duration) []any {
		if !match(ttl) {
			return []any{"setex", key, normalize.Seconds(ttl), "v"}
		}
		command := slices.Clone(words)
		if i := slices.Index(command, any("KEY")); i >= 0 {
			command[i] = key
		}
		return command
	})
}

func short(d time.Duration) bool       { return d > 0 && d < second }
func nonPositive(d time.Duration) bool { return d <= 0 }

func is(ttl time.Duration) func(time.Duration) bool {
	return func(d time.Duration) bool { return d == ttl }
}

func findings(r props.Report) (messages []string) {
	for _, f := range slices.Concat(r.Faults, r.Differences) {
		messages = append(messages, f.String())
	}
	return messages
}

func wantFinding(t *testing.T, r props.Report, prefix string) {
	t.Helper()
	if r.Verdict != props.Faulty || !slices.ContainsFunc(findings(r), func(f string) bool { return strings.HasPrefix(f, prefix) }) {
		t.Errorf("want %s, got %v", prefix, r)
	}
}

func wantDoubt(t *testing.T, r props.Report, words string) {
	t.Helper()
	if r.Verdict != props.Unknown || !strings.Contains(r.String(), words) {
		t.Errorf("want could not tell, with %q, got %v", words, r)
	}
}

func TestEveryKindOfFault(t *testing.T) {
	r := realRig(t)
	floored := func(n int64) any { return max(1, n) }
	for want, set := range map[string]e2e.SetFunc{
		`set(1.5s) fails with "ERR value is not an integer or out of range"`: r.setex(func(d time.Duration) any { return max(1, d.Seconds()) }),
		`set(0s) fails with "ERR invalid expire time in 'setex' command"`:    r.except(is(0), "setex", "KEY", 0, "v"),
		`set(500ms) fails with "ERR invalid expire time`:                     r.except(short, "setex", "KEY", 0, "v"),
		`set(-30s) fails with "ERR invalid expire time`:                      r.except(func(d time.Duration) bool { return d < 0 }, "setex", "KEY", -30, "v"),

		"set(1.5s) lives 1s, want 2s: expires 500ms early": r.setex(func(d time.Duration) any { return floored(int64(d / second)) }),
		"set(1.4s) lives 1s, want 2s: expires 400ms early": r.setex(func(d time.Duration) any { return floored(int64(math.Round(d.Seconds()))) }),
		"set(1s) lives 2s, want 1s: expires 1s late":       r.setex(func(d time.Duration) any { return floored(int64(d/second) + 1) }),
		"set(1.000001s) lives 1s, want 2s":                 r.setex(func(d time.Duration) any { return normalize.Seconds(d.Truncate(ms)) }),
		"set(16777216.000000001s) lives 16777216s":         r.setex(func(d time.Duration) any { return floored(int64(math.Ceil(d.Seconds()))) }),
		"set(9223372036s) lives 1s":                        r.setex(func(d time.Duration) any { return floored(int64((d + second - 1) / second)) }),
		"set(613200h) fails with":                          r.setex(func(d time.Duration) any { return int32(normalize.Seconds(d)) }),
		"set(1s) lives 1000s, want 1s":                     r.setex(func(d time.Duration) any { return normalize.Milliseconds(d) }),
		"set(1s) lives 1800000001s, want 1s":               r.setex(func(d time.Duration) any { return 1_800_000_000 + normalize.Seconds(d) }),

		"set(500ms) has no expiry, want 1s: the value stays for ever":    r.except(short, "set", "KEY", "v"),
		"set(500ms) leaves no value, want 1s":                            r.except(short, "expire", "KEY", 0),
		"set(500ms) lives 1h, want 1s":                                   r.except(short, "setex", "KEY", 3600, "v"),
		"set(-1ns) has no expiry (an existing key keeps its old expiry)": r.except(is(-1), "set", "KEY", "v", "keepttl"),
		"set(744h) leaves no value":                                      r.except(func(d time.Duration) bool { return d > 30*day }, "set", "KEY", "v", "exat", 2678400),

		"set(9223372036.854775807s) has no expiry": func(ctx context.Context, key string, d time.Duration) error {
			return r.client.Set(ctx, key, "v", time.Duration(normalize.Seconds(d))*second).Err()
		},
		"set(1s) lives ": r.sending(func(key string, d time.Duration) []any {
			for phase := time.Now().Nanosecond(); phase < 1e8 || phase > 7e8; phase = time.Now().Nanosecond() {
				time.Sleep(10 * ms) // near the second, a cut deadline is right, or gone at once
			}
			return []any{"set", key, "v", "exat", time.Now().Add(max(d, second)).Unix()}
		}),
		`set(30s) panics with "boom"`: func(ctx context.Context, key string, d time.Duration) error {
			if d == 30*second {
				panic("boom")
			}
			return r.reference(rediskv.Store{})(ctx, key, d)
		},
	} {
		wantFinding(t, r.verify(t, set, props.Contract{}), want)
	}
}

func jitter(d time.Duration) time.Duration {
	return time.Duration(float64(min(d, 100*day)) * (0.95 + rand.Float64()/10))
}

func TestJitterThatReachesZero(t *testing.T) {
	r := newRig(t)
	set := func(ctx context.Context, key string, d time.Duration) error {
		if d = jitter(d); d == 0 {
			return r.client.Set(ctx, key, "v", 0).Err()
		}
		return r.reference(rediskv.Store{})(ctx, key, d)
	}
	c := props.Contract{Jitter: 0.05, Max: 100 * day, Zero: props.Any, Negative: props.Any}
	wantFinding(t, r.verify(t, set, c), "set(1ns) has no expiry")
}

func TestEveryPolicy(t *testing.T) {
	r := newRig(t)
	for _, row := range []struct {
		contract props.Contract
		set      e2e.SetFunc
	}{
		{props.Contract{}, r.reference(rediskv.Store{})},
		{props.Contract{Unit: ms}, r.reference(rediskv.Store{Milliseconds: true})},
		{props.Contract{Unit: ms, Zero: props.Expire, Negative: props.Expire}, r.reference(rediskv.Store{Milliseconds: true, DeleteNonPositive: true})},
		{props.Contract{Zero: props.Reject, Negative: props.Reject}, r.except(nonPositive)},
		{props.Contract{Zero: props.Persist}, r.except(is(0), "set", "KEY", "v")},
		{props.Contract{Zero: props.Any, Negative: props.Any}, r.except(nonPositive, "setex", "KEY", 3600, "v")},
		{props.Contract{Min: time.Minute}, r.setex(func(d time.Duration) any { return max(60, normalize.Seconds(d)) })},
		{props.Contract{UnderMin: props.Reject}, r.except(short)},
		{props.Contract{Max: day}, r.setex(func(d time.Duration) any { return min(86400, normalize.Seconds(d)) })},
		{props.Contract{Max: day, OverMax: props.Reject}, r.except(func(d time.Duration) bool { return d > day })},
		{props.Contract{Max: 100 * day, Jitter: 0.05}, r.setex(func(d time.Duration) any { return normalize.Seconds(jitter(d)) })},
		{props.Contract{Unit: ms, Early: ms}, r.sending(func(key string, d time.Duration) []any {
			return []any{"psetex", key, max(1, d.Milliseconds()), "v"}
		})},
	} {
		if err := r.verify(t, row.set, row.contract).Err(); err != nil {
			t.Errorf("%#v: a right adapter is accused: %v", row.contract, err)
		}
		if row.contract == (props.Contract{}) || row.contract.Jitter > 0 { // jitter blurs the maximum
			continue
		}
		report := r.verify(t, row.set, props.Contract{})
		if len(report.Faults) > 0 || len(report.Differences) == 0 {
			t.Errorf("%#v: undeclared, want it seen as a policy, got %v", row.contract, report)
		}
		// On a busy machine, a floor of 1ms looks like a delete.
		if err := r.verify(t, row.set, report.Seen).Err(); err != nil && row.contract.Unit != ms {
			t.Errorf("%#v: the suggested %#v does not pass: %v", row.contract, report.Seen, err)
		}
	}
}

func TestGoRedisSetHasOneRealFault(t *testing.T) {
	r := realRig(t)
	set := func(ctx context.Context, key string, d time.Duration) error {
		return r.client.Set(ctx, key, "v", d).Err()
	}
	report := r.verify(t, set, props.Contract{Unit: ms, Early: ms, Zero: props.Persist, Negative: props.Persist})
	wantFinding(t, report, "set(-1ns) has no expiry (an existing key keeps its old expiry)")
	if len(findings(report)) != 1 {
		t.Errorf("want nothing else, got %v", report)
	}
}

func TestDoingNothingIsNotExpiring(t *testing.T) {
	r := newRig(t)
	report := r.verify(t, r.except(nonPositive, "ping"), props.Contract{Zero: props.Expire, Negative: props.Expire})
	wantFinding(t, report, "set(0s) leaves no value (an existing key keeps its old expiry), want no value")
}
