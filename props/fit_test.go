package props_test

import (
	"testing"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

// storing probes a store whose lifetimes can be read exactly.
func storing(lifetime func(time.Duration) time.Duration) props.Probe {
	return func(ttl time.Duration) (props.Outcome, error) {
		l := props.Lifetime(lifetime(max(ttl, 1)))
		return props.Outcome{State: props.Stored, Shortest: l, Longest: l, Key: "k"}, nil
	}
}

func counting(convert conversion) props.Probe {
	return func(ttl time.Duration) (props.Outcome, error) {
		n, err := convert(ttl)
		if err != nil {
			return props.Outcome{State: props.Rejected}, nil
		}
		return props.Outcome{Count: n}, nil
	}
}

// alternating adds a and b by turns to the lifetime of an hour.
func alternating(a, b time.Duration) props.Probe {
	return storing(func(d time.Duration) time.Duration {
		if d == time.Hour {
			a, b = b, a
			return d + a
		}
		return time.Duration(right(d)) * second
	})
}

// Only what a library would choose on purpose may be offered as a policy.
func TestWhatIsTakenForAPolicy(t *testing.T) {
	counts := func(convert func(time.Duration) int64) props.Probe { return counting(infallible(convert)) }
	atLeast := func(n int64) props.Probe { return counts(func(d time.Duration) int64 { return max(n, right(d)) }) }
	negatives := func(near, far int64) props.Probe {
		return counts(except(func(d time.Duration) bool { return d < 0 }, func(d time.Duration) int64 {
			return map[bool]int64{true: near, false: far}[d > -second]
		}))
	}
	shortOnes := func(o props.Outcome) props.Probe {
		return func(ttl time.Duration) (props.Outcome, error) {
			if short(ttl) {
				return o, nil
			}
			return props.Outcome{Count: right(ttl)}, nil
		}
	}
	var extra time.Duration
	const tenYears = 10 * 365 * 86400
	for name, row := range map[string]struct {
		probe props.Probe
		want  string
	}{
		"one lifetime for all":     {counts(always(1)), ""},
		"a minimum of a day":       {atLeast(86400), "-min 24h"},
		"a minimum beyond reason":  {atLeast(86401), "-zero any -negative any"},
		"a minimum that 0 escapes": {counting(refusing(func(d time.Duration) bool { return d > 0 && d < 10*time.Minute })), "-min 10m -under-min reject"},
		"a minimum of 1ms":         {counting(refusing(func(d time.Duration) bool { return d > 0 && d < ms })), "-min 1ms -under-min reject"},
		"no time to write":         {counting(refusing(func(d time.Duration) bool { return d > 0 && d < 82 })), "-min 1ms -under-min any"},
		"a cap at 32 bits":         {counts(func(d time.Duration) int64 { return min(1<<31-1, right(d)) }), "-max 2147483647s"},
		"refused by the adapter":   {shortOnes(props.Outcome{State: props.Rejected}), "-under-min reject"},
		"refused by the store":     {shortOnes(props.Outcome{State: props.Rejected, ByStore: true}), ""},
		"outliving the watch":      {shortOnes(props.Outcome{State: props.Stored, Shortest: 2e9, Longest: props.Forever, Watched: true}), ""},
		"a deadline overshoots":    {storing(func(d time.Duration) time.Duration { return d.Truncate(ms) + ms }), "-unit 1ms -late 1ms"},
		"milliseconds, or deleted": {func(ttl time.Duration) (props.Outcome, error) {
			if ttl <= ms {
				return props.Outcome{State: props.Missing, Longest: 1e6}, nil
			}
			return storing(func(d time.Duration) time.Duration { return time.Duration(up(d, ms)) * ms })(min(ttl, 200*365*day))
		}, "-unit 1ms -zero expire -negative expire"},
		"a count that is one over": {counts(func(d time.Duration) int64 { return max(d, 1).Milliseconds() + 1 }), ""},
		"lifetimes a second apart": {alternating(0, -second), ""},
		"jitter in seconds":        {alternating(0, -2*second), "-jitter 0.01"},
		"jitter in milliseconds":   {alternating(0, -2500*ms), "-unit 1ms -min 1s -early 1ms -jitter 0.01"},
		"a default":                {negatives(100, 199), "-negative any"},
		"two defaults":             {negatives(100, 200), ""},
		"the floor, or a little more": {storing(func(d time.Duration) time.Duration {
			if d == 1 {
				extra = 500*ms - extra
				return second + extra
			}
			return time.Duration(right(d)) * second
		}), ""},
		"a default of nearly enough": {negatives(tenYears-1, tenYears-1), "-negative any"},
		"a default like a timestamp": {negatives(tenYears, tenYears), ""},
	} {
		if r := props.Examine(row.probe, props.Contract{}, props.Options{Checks: 200, Seed: 1}); r.Seen.Flags() != row.want {
			t.Errorf("%s: want %q, got %q in %v", name, row.want, r.Seen.Flags(), r)
		}
	}
}
