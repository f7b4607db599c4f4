package props_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

const (
	ms     = time.Millisecond
	second = time.Second
	day    = 24 * time.Hour
)

// up is a right conversion for the tests to bend. props may not import normalize.
func up(d, unit time.Duration) int64 { return int64((max(d, 1)-1)/unit) + 1 }

func right(d time.Duration) int64 { return up(d, second) }

// except is right but for the TTLs that match.
func except(match func(time.Duration) bool, wrong func(time.Duration) int64) func(time.Duration) int64 {
	return func(d time.Duration) int64 {
		if match(d) {
			return wrong(d)
		}
		return right(d)
	}
}

func is(ttl time.Duration) func(time.Duration) bool {
	return func(d time.Duration) bool { return d == ttl }
}

func always(n int64) func(time.Duration) int64 { return func(time.Duration) int64 { return n } }

func short(d time.Duration) bool     { return d > 0 && d < second }
func truncate(d time.Duration) int64 { return int64(d / second) }

// faults holds the kinds of fault seen in public projects, with the finding that each must draw.
var faults = []struct {
	name    string
	convert func(time.Duration) int64
	want    string
	rare    bool // only an edge input is sure to show it
}{
	{name: "truncated", want: "f(1.5s) = 1, want 2: expires 500ms early",
		convert: func(d time.Duration) int64 { return max(1, truncate(d)) }},
	{name: "rounded to nearest", want: "f(1.4s) = 1, want 2: expires 400ms early",
		convert: func(d time.Duration) int64 { return max(1, int64(math.Round(d.Seconds()))) }},
	{name: "truncated to 0", want: "f(500ms) = 0, want 1: a store reads 0 as for ever, or refuses it, or deletes the key",
		convert: except(short, truncate)},
	{name: "a default for short TTLs", want: "f(500ms) = 3600, want 1: expires 3599s late",
		convert: except(short, always(3600))},
	{name: "no floor", want: "f(0s) = 0, want 1: a store reads 0 as for ever, or refuses it, or deletes the key",
		convert: except(func(d time.Duration) bool { return d <= 0 }, truncate)},
	{name: "a floor for zero only", want: "f(-30s) = -30, want 1: a store refuses a negative count, or deletes the key",
		convert: except(func(d time.Duration) bool { return d <= -second }, truncate)},
	{name: "a sentinel", want: "f(-1ns) = -1, want 1: a store refuses a negative count, or deletes the key",
		convert: except(is(-1), always(-1)), rare: true},
	{name: "always adds one", want: "f(1s) = 2, want 1: expires 1s late",
		convert: func(d time.Duration) int64 { return max(1, truncate(d)+1) }},
	{name: "through milliseconds", want: "f(1.000001s) = 1, want 2: expires 1µs early",
		convert: func(d time.Duration) int64 { return right(d.Truncate(ms)) }},
	{name: "through float64", want: "f(16777216.000000001s) = 16777216, want 16777217: expires 1ns early",
		convert: func(d time.Duration) int64 { return max(1, int64(math.Ceil(d.Seconds()))) }},
	{name: "padding overflows", want: "f(9223372036s) = 1, want 9223372036: expires 9223372035s early",
		convert: func(d time.Duration) int64 { return max(1, truncate(d+second-1)) }, rare: true},
	{name: "back into a Duration", want: "f(9223372036.854775807s) = -9223372036, want 9223372037: a store refuses a negative count, or deletes the key",
		convert: func(d time.Duration) int64 { return truncate(time.Duration(right(d)) * second) }, rare: true},
	{name: "32 bits", want: "f(613200h) = -2087447296, want 2207520000: a store refuses a negative count, or deletes the key",
		convert: func(d time.Duration) int64 { return int64(int32(right(d))) }},
	{name: "the wrong unit", want: "f(1s) = 1000, want 1: expires 999s late",
		convert: func(d time.Duration) int64 { return up(d, ms) }},
	{name: "a timestamp", want: "f(1s) = 1800000001, want 1: expires 500000h late",
		convert: func(d time.Duration) int64 { return 1_800_000_000 + right(d) }},
	{name: "a date beyond 30 days", want: "f(744h) = 1802678400, want 2678400: expires 500000h late",
		convert: except(func(d time.Duration) bool { return d > 30*day }, func(d time.Duration) int64 { return 1_800_000_000 + right(d) })},
}

func findings(r props.Report) (messages []string) {
	for _, f := range slices.Concat(r.Faults, r.Differences) {
		messages = append(messages, f.String())
	}
	return messages
}

// seeds returns n, or 2 under -short.
func seeds(n uint64) uint64 {
	if testing.Short() {
		return 2
	}
	return n
}

func TestEveryFaultUnderEverySeed(t *testing.T) {
	t.Parallel()
	for _, fault := range faults {
		for seed := range seeds(1000) {
			r := props.Verify(fault.convert, props.Contract{}, props.Options{Checks: 2, Seed: seed + 1})
			if r.Verdict != props.Faulty || !slices.Contains(findings(r), fault.want) {
				t.Errorf("%s: want %s, got %v", fault.name, fault.want, r)
				break
			}
		}
	}
}

func TestJitterToZeroUnderEverySeed(t *testing.T) {
	t.Parallel()
	for seed := range seeds(1000) {
		random := rand.New(rand.NewPCG(seed, 0))
		jittered := func(d time.Duration) int64 {
			if d > 0 && d < time.Hour {
				if d = time.Duration(float64(d) * (0.95 + random.Float64()/10)); d == 0 {
					return 0
				}
			}
			return right(d)
		}
		r := props.Verify(jittered, props.Contract{Jitter: 0.05, Early: 1}, props.Options{Checks: 2, Seed: seed + 1})
		if len(r.Faults) != 1 || r.Faults[0].TTL != 1 || r.Faults[0].Kind != props.NeverExpires {
			t.Fatal(r)
		}
	}
}

func TestTheGeneratorAloneFindsFaults(t *testing.T) {
	t.Parallel()
	for seed := range seeds(20) {
		ttls := props.Contract{}.Sample(props.Options{Checks: 1000, Seed: seed + 1})
		for _, fault := range faults {
			if !fault.rare && !slices.ContainsFunc(ttls, func(d time.Duration) bool { return fault.convert(d) != right(d) }) {
				t.Errorf("seed %d draws nothing that shows %s", seed+1, fault.name)
			}
		}
	}
}

func TestEachRuleHasAFunctionThatOnlyItCatches(t *testing.T) {
	const ttl = 1400 * ms
	if r := props.Verify(except(nonPositive, always(2)), props.Contract{Negative: props.Any}, props.Options{Checks: 1}); r.Differences[0].Rule != "minimal" {
		t.Errorf("a TTL of 0 counts as whole: %v", r.Differences[0].Rule)
	}
	for rule, convert := range map[string]func(time.Duration) int64{
		"positive":        except(is(-ms), always(0)),
		"never-early":     except(is(ttl), always(1)),
		"whole-unchanged": except(is(30*second), always(31)),
		"minimal":         except(is(ttl), always(3)),
		"no-panic":        except(is(ttl), func(time.Duration) int64 { panic("boom") }),
	} {
		r := props.Verify(convert, props.Contract{}, props.Options{Checks: 10})
		if len(r.Faults) != 1 || len(r.Differences) != 0 || r.Faults[0].Rule != rule {
			t.Errorf("want only rule %s, got %v", rule, r)
		}
	}
}

func TestShrinking(t *testing.T) {
	within := func(low, high time.Duration) func(time.Duration) bool {
		return func(d time.Duration) bool { return low <= d && d <= high }
	}
	for _, row := range []struct {
		unit  time.Duration
		wrong func(time.Duration) bool
		want  time.Duration
	}{
		{second, func(d time.Duration) bool { return within(610*ms, 790*ms)(d % second) }, 700 * ms},
		{second, func(d time.Duration) bool { return within(601*ms, 700*ms)(d % second) }, 700 * ms},
		{second, func(d time.Duration) bool { return within(700*ms, 799*ms)(d % second) }, 700 * ms},
		{second, func(d time.Duration) bool { return within(610*ms, 790*ms)(d%second) && d > 9*second }, 9700 * ms},
		{second, within(1000*second+1, 3000*second), 1001 * second},
		{second, within(-3000*second, -1001*second), -1001 * second},
		{7, func(d time.Duration) bool { return within(1000, 1e5)(d) && d%7 == 3 }, 1004},
	} {
		convert := func(d time.Duration) int64 { return up(d, row.unit) + map[bool]int64{true: 1}[row.wrong(d)] }
		r := props.Verify(convert, props.Contract{Unit: row.unit}, props.Options{Seed: 1})
		if len(r.Faults) != 1 || r.Faults[0].TTL != row.want {
			t.Errorf("want a fault at %v, got %v", row.want, r)
		}
	}
}
