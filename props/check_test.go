package props_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

// A spy is a test that keeps what it is told.
type spy struct {
	testing.TB
	errors, logs []any
}

func (s *spy) Error(args ...any) { s.errors = append(s.errors, args...) }
func (s *spy) Log(args ...any)   { s.logs = append(s.logs, args...) }

func TestCheckFailsUnlessSound(t *testing.T) {
	for name, row := range map[string]struct {
		check func(testing.TB)
		fails bool
	}{
		"right":        {func(t testing.TB) { props.Check(t, right, props.Contract{}) }, false},
		"wrong":        {func(t testing.TB) { props.Check(t, truncate, props.Contract{}) }, true},
		"an error":     {func(t testing.TB) { props.CheckErr(t, refusing(is(0)), props.Contract{}) }, true},
		"bad contract": {func(t testing.TB) { props.Check(t, right, props.Contract{Jitter: 5}) }, true},
	} {
		s := &spy{TB: t}
		if row.check(s); (len(s.errors) == 1) != row.fails || (len(s.logs) == 1) == row.fails {
			t.Errorf("%s: errors %v, logs %v", name, s.errors, s.logs)
		}
	}
}

func TestResultTypes(t *testing.T) {
	type seconds uint32
	props.Check(t, func(d time.Duration) seconds { return seconds(min(right(d), 86400)) }, props.Contract{Max: day})

	// A negative TTL that wraps around must not be read back as a negative count.
	r := props.Verify(func(d time.Duration) uint64 { return uint64(except(nonPositive, truncate)(d)) },
		props.Contract{Zero: props.Expire, Negative: props.Expire}, props.Options{Checks: 1, Seed: 1})
	if want := "f(-30s) = 18446744073709551586, want 0 or less: expires centuries late"; !slices.Equal(findings(r), []string{want}) {
		t.Errorf("got %v, want %s", r, want)
	}
	if got := props.Verify(always(math.MaxInt64), props.Contract{}, props.Options{Checks: 1}).Cases[0].Outcome; got != (props.Outcome{Count: math.MaxInt64}) {
		t.Errorf("the largest int64 is read as %#v", got)
	}
}

func FuzzRight(f *testing.F) { props.Fuzz(f, right, props.Contract{}) }

func TestTheSeedFixesTheInputs(t *testing.T) {
	sample := func(seed uint64) []time.Duration {
		return props.Contract{}.Sample(props.Options{Checks: 50, Seed: seed})
	}
	if !slices.Equal(sample(1), sample(1)) || slices.Equal(sample(1), sample(2)) {
		t.Error("the inputs do not follow the seed")
	}
	first := props.Verify(right, props.Contract{}, props.Options{})
	if again := props.Verify(right, props.Contract{}, props.Options{Seed: first.Seed}); !slices.Equal(first.Cases, again.Cases) {
		t.Errorf("seed %d does not replay", first.Seed)
	}
}

func TestRapidsSettingsApply(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "42", "rapid.checks": "5000"} {
		old := flag.Lookup(name).Value.String()
		t.Cleanup(func() { _ = flag.Set(name, old) })
		_ = flag.Set(name, value)
	}
	if got, want := (props.Options{}).OrDefault(1000), (props.Options{Checks: 5000, Seed: 42}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSummaryNamesTheServer(t *testing.T) {
	if got := (props.Report{Server: "Redis"}).Summary(); got != "could not tell on Redis" {
		t.Error(got)
	}
}

func TestWhatWasLeftUnchecked(t *testing.T) {
	c := props.Contract{Min: time.Minute, Max: day, Zero: props.Any, Negative: props.Any, UnderMin: props.Any, OverMax: props.Any}
	r := props.Verify(except(func(d time.Duration) bool { return d < second || d > 40*day }, always(0)), c, props.Options{Longest: 31 * day})
	want := []string{
		"a TTL of 0", "negative TTLs", "how long TTLs under 1m live", "how long TTLs over 24h live",
		"TTLs over 744h", "what the store does with a count below 1",
	}
	if r.Verdict != props.Sound || !slices.Equal(r.Unchecked, want) {
		t.Errorf("got %v, want %q unchecked", r, want)
	}
	if slices.ContainsFunc(r.Cases, func(k props.Case) bool { return k.TTL <= 0 }) || !slices.ContainsFunc(r.Cases, func(k props.Case) bool { return k.TTL == 31*day }) {
		t.Error("the cases are not those that the report claims")
	}
	if r := props.Verify(right, props.Contract{}, props.Options{}); len(r.Unchecked) > 0 {
		t.Errorf("got %v, want nothing unchecked", r)
	}
}

func TestCouldNotTell(t *testing.T) {
	stored := func(ttl time.Duration) props.Outcome {
		lifetime := props.LifetimeOf(right(ttl), second)
		return props.Outcome{State: props.Stored, Shortest: lifetime, Longest: lifetime, Key: "k"}
	}
	for _, row := range []struct {
		probe  props.Probe
		checks int
		want   string
	}{
		{func(ttl time.Duration) (props.Outcome, error) {
			if ttl == 0 {
				return props.Outcome{}, errors.New("lost")
			}
			return props.Outcome{Count: 7}, nil
		}, 1, "could not tell: at TTL 0s: lost"},
		{func(ttl time.Duration) (props.Outcome, error) {
			o := stored(ttl)
			o.Doubt = "stalled"
			return o, nil
		}, 1, "could not tell: 3 cases\n\nCould not tell at TTL 1s: stalled\nCould not tell at TTL 30s: stalled\n" +
			"Could not tell at TTL 5m: stalled\nReplay with RAPID_SEED=1"},
		{nil, 1, "could not tell: nothing was checked"},
		{nil, -1, "could not tell: checks is -1, want at most 1000000 and not negative"},
		{nil, 1_000_001, "could not tell: checks is 1000001, want at most 1000000 and not negative"},
	} {
		r := props.Examine(row.probe, props.Contract{}, props.Options{Checks: row.checks, Seed: 1})
		if got := fmt.Sprint(r.Err()); r.Verdict != props.Unknown || got != row.want {
			t.Errorf("got %s, want %s", got, row.want)
		}
	}
}

func TestOutcomesOfStores(t *testing.T) {
	lives := func(shortest, longest time.Duration) props.Outcome {
		return props.Outcome{State: props.Stored, Shortest: props.Lifetime(shortest), Longest: props.Lifetime(longest)}
	}
	watched := func(shortest, longest props.Lifetime) props.Outcome {
		return props.Outcome{State: props.Stored, Shortest: shortest, Longest: longest, Watched: true}
	}
	const s = props.Lifetime(second)
	for _, row := range []struct {
		contract props.Contract
		ttl      time.Duration
		outcome  props.Outcome
		want     string // the finding, or the summary of a pass
	}{
		{ttl: second, outcome: lives(second, second), want: "sound: 1 cases"},
		{ttl: second, outcome: lives(998*ms, second+ms), want: "sound: 1 cases, resolved to 2ms"},
		{ttl: second, outcome: lives(second, second+2100*time.Microsecond), want: "sound: 1 cases, resolved to 3ms"},
		{contract: props.Contract{Zero: props.Any}, outcome: props.Outcome{State: props.Rejected}, want: "sound: 1 cases"},
		{contract: props.Contract{Max: day, OverMax: props.Reject}, ttl: 2 * day, outcome: props.Outcome{State: props.Rejected}, want: "sound: 1 cases"},
		{contract: props.Contract{Jitter: 0.1}, ttl: 1001 * ms, outcome: lives(3*second, 3*second), want: "set(1.001s) lives 3s, want 901ms to 2s: expires 1s late"},
		{ttl: 1500 * ms, outcome: lives(2999*ms, 3*second), want: "set(1.5s) lives 3s, want 2s: expires 1s late"},
		{ttl: 1500 * ms, outcome: watched(s*3/2, s*8/5), want: "sound: 1 cases"},
		{ttl: day, outcome: watched(s, props.Forever), want: "sound: 1 cases"},
		{ttl: 1500 * ms, outcome: lives(999*ms, 1001*ms), want: "set(1.5s) lives 1s, want 2s: expires 500ms early"},
		{ttl: 1500 * ms, outcome: lives(1599*ms, 1601*ms), want: "set(1.5s) lives about 1.6s, want 2s: expires 400ms before the contract allows"},
		{ttl: 1500 * ms, outcome: lives(2100*ms, 2100*ms), want: "set(1.5s) lives 2.1s, want 2s: expires 100ms late"},
		{ttl: second, outcome: watched(s/4, s/2), want: "set(1s) lives 250ms to 500ms, want 1s: expires at least 500ms early"},
		{ttl: second, outcome: watched(3*s, 4*s), want: "set(1s) lives 3s to 4s, want 1s: expires at least 2s late"},
		{ttl: second, outcome: watched(4*s, props.Forever), want: "set(1s) is still there after 4s, want 1s: it never expires, or far too late"},
		{ttl: second, outcome: props.Outcome{State: props.Permanent}, want: "set(1s) has no expiry, want 1s: the value stays for ever"},
		{ttl: second, outcome: props.Outcome{State: props.Missing}, want: "set(1s) leaves no value, want 1s: the write reports success, but the value is lost"},
		{contract: props.Contract{UnderMin: props.Any}, ttl: ms, outcome: props.Outcome{State: props.Permanent},
			want: "set(1ms) has no expiry, want a value that expires: the value stays for ever"},
		{contract: props.Contract{Early: day}, ttl: time.Minute, outcome: props.Outcome{State: props.Missing},
			want: "set(1m) leaves no value, want 1s to 1m: the write reports success, but the value is lost"},
		{contract: props.Contract{Zero: props.Expire}, outcome: props.Outcome{State: props.Missing, KeptOld: true},
			want: "set(0s) leaves no value (an existing key keeps its old expiry), want no value: the TTL is ignored"},
		{contract: props.Contract{Zero: props.Persist}, outcome: lives(second, second), want: "set(0s) lives 1s, want no expiry: expires although it should stay"},
		{contract: props.Contract{Zero: props.Persist}, outcome: props.Outcome{State: props.Missing},
			want: "set(0s) leaves no value, want no expiry: the write reports success, but the value is lost"},
	} {
		row.outcome.Key = "k"
		r := props.Review([]props.Case{{TTL: row.ttl, Outcome: row.outcome}}, row.contract)
		if got := append(findings(r), r.Summary())[0]; got != row.want {
			t.Errorf("got  %s\nwant %s", got, row.want)
		}
	}
}

func TestLifetimes(t *testing.T) {
	for want, l := range map[string]props.Lifetime{
		"0s":             props.LifetimeOf(-1, second),
		"59.5s":          props.LifetimeOf(59500, ms),
		"60.5s":          props.LifetimeOf(60500, ms),
		"100s":           props.LifetimeOf(100, second),
		"90m":            props.LifetimeOf(90, time.Minute),
		"9223372037s":    props.LifetimeOf(9223372037, second),
		"over 584 years": props.LifetimeOf(math.MaxInt64, second),
		"for ever":       props.Forever,
	} {
		if l.String() != want {
			t.Errorf("got %v, want %s", l, want)
		}
	}
}

func TestLifetimesSaturate(t *testing.T) {
	_, latest := props.Contract{Unit: 1<<62 + 1, Late: math.MaxInt64}.Window(math.MaxInt64)
	if product := props.LifetimeOf(1<<32-1, 1<<32+1); latest != props.Forever-1 || product != latest {
		t.Errorf("got %d and %d, want just short of for ever", latest, product)
	}
}

func TestAPanicIsAFault(t *testing.T) {
	r := props.Verify(func(d time.Duration) int64 { return right(d) + int64(0/d) }, props.Contract{}, props.Options{Checks: 1})
	if want := `f(0s) panics with "runtime error: integer divide by zero", want 1: the caller crashes`; !strings.Contains(r.String(), want) {
		t.Errorf("got %v, want %s", r, want)
	}
}
