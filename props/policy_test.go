package props_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

type conversion = func(time.Duration) (int64, error)

func infallible(convert func(time.Duration) int64) conversion {
	return func(d time.Duration) (int64, error) { return convert(d), nil }
}

func refusing(match func(time.Duration) bool) conversion {
	return func(d time.Duration) (int64, error) {
		if match(d) {
			return 0, errors.New("refused")
		}
		return right(d), nil
	}
}

func nonPositive(d time.Duration) bool { return d <= 0 }

// policies holds what libraries do on purpose, each under the flags that describe it.
var policies = map[string]struct {
	contract props.Contract
	convert  conversion
}{
	"":          {props.Contract{}, infallible(right)},
	"-unit 1ms": {props.Contract{Unit: ms}, infallible(func(d time.Duration) int64 { return up(d, ms) })},
	"-unit 1ms -early 1ms": {
		props.Contract{Unit: ms, Early: ms}, infallible(func(d time.Duration) int64 { return max(1, d.Milliseconds()) })},
	"-zero reject -negative reject": {props.Contract{Zero: props.Reject, Negative: props.Reject}, refusing(nonPositive)},
	"-zero expire -negative expire": {
		props.Contract{Zero: props.Expire, Negative: props.Expire}, infallible(except(nonPositive, truncate))},
	"-zero persist": {props.Contract{Zero: props.Persist}, infallible(except(is(0), always(-1)))},
	"-zero any -negative any": {
		props.Contract{Zero: props.Any, Negative: props.Any}, infallible(except(nonPositive, always(3600)))},
	"-negative reject": {props.Contract{Negative: props.Reject}, refusing(func(d time.Duration) bool { return d < 0 })},
	"-min 1m":          {props.Contract{Min: time.Minute}, infallible(func(d time.Duration) int64 { return max(60, right(d)) })},
	"-zero reject -negative reject -under-min reject": {
		props.Contract{Zero: props.Reject, Negative: props.Reject, UnderMin: props.Reject},
		refusing(func(d time.Duration) bool { return d < second })},
	"-min 10s -zero reject -negative reject -under-min reject": {
		props.Contract{Min: 10 * second, Zero: props.Reject, Negative: props.Reject, UnderMin: props.Reject},
		refusing(func(d time.Duration) bool { return d < 10*second })},
	"-max 24h": {props.Contract{Max: day}, infallible(func(d time.Duration) int64 { return min(86400, right(d)) })},
	"-max 720h -over-max reject": {
		props.Contract{Max: 30 * day, OverMax: props.Reject}, refusing(func(d time.Duration) bool { return d > 30*day })},
	"-jitter 0.05": {props.Contract{Jitter: 0.05}, infallible(func(d time.Duration) int64 {
		return max(1, int64(math.Ceil(d.Seconds()*(0.95+rand.Float64()/10))))
	})},
}

func TestPolicies(t *testing.T) {
	t.Parallel()
	for flags, p := range policies {
		if got := p.contract.Flags(); got != flags {
			t.Errorf("Flags() = %q, want %q", got, flags)
		}
		if r := props.VerifyErr(p.convert, p.contract, props.Options{Seed: 1}); r.Err() != nil {
			t.Errorf("%s: a right conversion is accused: %v", flags, r)
		}
		if flags == "" || flags == "-zero persist" { // a count below 1 could as well mean expire
			continue
		}
		r := props.VerifyErr(p.convert, props.Contract{}, props.Options{Seed: 1})
		if r.Verdict != props.Faulty || len(r.Faults) > 0 || len(r.Differences) == 0 || r.Seen != p.contract {
			t.Errorf("%s: undeclared, want it seen as a policy, got %v", flags, r)
		}
	}
}

func TestAPolicyDoesNotHideAFault(t *testing.T) {
	for _, row := range []struct {
		contract props.Contract
		convert  conversion
		want     string
	}{
		{props.Contract{Zero: props.Reject}, infallible(right), "f(0s) = 1, want an error: accepted without an error"},
		{props.Contract{Zero: props.Expire}, infallible(right), "f(0s) = 1, want 0 or less: expires 1s late"},
		{props.Contract{Zero: props.Persist}, infallible(right), "f(0s) = 1, want 0 or -1: expires although it should stay"},
		{props.Contract{Zero: props.Persist}, infallible(except(is(0), always(-2))), "f(0s) = -2, want 0 or -1: expires although it should stay"},
		{props.Contract{Min: time.Minute}, infallible(right), "f(1s) = 1, want 60: expires 59s before the contract allows"},
		{props.Contract{Max: day}, infallible(right), "f(48h) = 172800, want 86400: expires 24h late"},
		{props.Contract{Max: day, OverMax: props.Any}, infallible(except(is(31*day), always(0))),
			"f(744h) = 0, want a value that expires: a store reads 0 as for ever, or refuses it, or deletes the key"},
		{props.Contract{Early: second}, infallible(except(short, truncate)),
			"f(500ms) = 0, want 1: a store reads 0 as for ever, or refuses it, or deletes the key"},
		{props.Contract{Early: 400 * ms}, infallible(except(is(1500*ms), truncate)), "f(1.5s) = 1, want 2: expires 500ms early"},
		{props.Contract{Late: second}, infallible(except(is(30*second), always(32))), "f(30s) = 32, want 30 to 31: expires 1s late"},
		{props.Contract{Jitter: 0.1}, infallible(except(is(time.Hour), always(3239))), "f(1h) = 3239, want 3240 to 3961: expires 361s early"},
		{props.Contract{Min: time.Minute, Early: 5 * second}, infallible(func(d time.Duration) int64 { return max(60, right(d)) - map[bool]int64{true: 1}[d == second] }),
			"f(1s) = 59, want 60: expires 1s before the contract allows"},
		{props.Contract{Min: 2 * second}, infallible(func(d time.Duration) int64 { return max(2, right(d)) - map[bool]int64{true: 1}[d == second] }),
			"f(1s) = 1, want 2: expires 1s before the contract allows"},
		{props.Contract{Min: time.Hour, UnderMin: props.Any}, infallible(except(is(time.Minute), always(0))),
			"f(1m) = 0, want a value that expires: a store reads 0 as for ever, or refuses it, or deletes the key"},
		{props.Contract{}, refusing(is(1500 * ms)), `f(1.5s) fails with "refused", want 2: the write is lost`},
		{props.Contract{}, refusing(is(math.MaxInt64)), `f(9223372036.854775807s) fails with "refused", want 9223372037: the write is lost`},
		{props.Contract{}, infallible(always(math.MaxInt64)), "f(1s) = 9223372036854775807, want 1: expires centuries late"},
	} {
		r := props.VerifyErr(row.convert, row.contract, props.Options{Checks: 10, Seed: 1})
		if r.Verdict != props.Faulty || findings(r)[0] != row.want {
			t.Errorf("%#v: want %s, got %v", row.contract, row.want, r)
		}
	}
}

func TestBadContracts(t *testing.T) {
	for want, contracts := range map[string][]props.Contract{
		"cannot be negative":                     {{Unit: -1}, {Min: -1}, {Max: -second}, {Early: -1}, {Late: -1}},
		"want a fraction from 0 to below 1":      {{Jitter: 1}, {Jitter: -0.1}, {Jitter: math.NaN()}},
		"a policy is none of":                    {{Zero: 5}, {Negative: -1}, {UnderMin: 9}, {Max: day, OverMax: 9}},
		"the maximum 1.5s is not a whole number": {{Max: 1500 * ms}},
		"the minimum 1h is above the maximum 1m": {{Min: time.Hour, Max: time.Minute}},
		"over-max is reject, but there is no":    {{OverMax: props.Reject}},
		"may not become permanent":               {{UnderMin: props.Persist}, {Max: day, OverMax: props.Persist}},
		"a long TTL may not vanish":              {{Max: day, OverMax: props.Expire}, {Min: time.Minute + 1, UnderMin: props.Expire}},
	} {
		for _, c := range contracts {
			for _, r := range []props.Report{props.Verify(right, c, props.Options{}), props.Review(nil, c)} {
				if r.Verdict != props.Unknown || !strings.Contains(r.String(), want) {
					t.Errorf("%+v: got %v, want %q", c, r, want)
				}
			}
		}
	}
	for _, c := range []props.Contract{{Min: day, Max: day}, {Min: time.Minute, UnderMin: props.Expire}} {
		if err := c.Validate(); err != nil {
			t.Errorf("%#v: %v", c, err)
		}
	}
}

func TestPolicyNames(t *testing.T) {
	for want := props.Clamp; want <= props.Any; want++ {
		got := props.Policy(-1)
		if err := got.Set(" " + strings.ToUpper(want.String())); err != nil || got != want {
			t.Errorf("Set(%v) gives %v, %v", want, got, err)
		}
	}
	if got := props.Policy(7); got.Set("floor") == nil || got.String() != "Policy(7)" {
		t.Errorf(`Set("floor") gives %v and no error`, got)
	}
}

func TestGoString(t *testing.T) {
	c := props.Contract{Unit: second, Min: 90 * second, Max: 2 * time.Hour, Early: ms, Late: 7, Jitter: 0.05, UnderMin: props.Any}
	const want = "props.Contract{Min: 90 * time.Second, Max: 2 * time.Hour, Early: time.Millisecond, " +
		"Late: 7 * time.Nanosecond, Jitter: 0.05, UnderMin: props.Any}"
	if got := c.GoString(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
