package props_test

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

func TestEdges(t *testing.T) {
	const want = `
		1s 30s 5m 1.5s 1.4s 500ms 1ms 0s -30s -1h -1ms 2s 2.5s 1.999s 59s 1m 61s 60.5s 1h 24h -1s -1.5s 10s 15s
		14s 5s 100s 50s 1000s 2000s 720h 744h 1200h 8760h 613200h 1226400h 1.001s 1.000001s 1.000000001s
		999.999999ms 1µs 1ns -1ns -2ns 10.000000001s 9.999999999s 100.000000001s 99.999999999s 1000.000000001s
		999.999999999s 16777216.000000001s 9007199.254740993s 2147483647s 2147483648s 4294967296s 9223372030s
		9223372036.854775807s -9223372036.854775808s`
	var got []string
	for _, ttl := range (props.Contract{Unit: 10 * second, Min: 100 * second, Max: 1000 * second}).Edges() {
		got = append(got, props.Case{TTL: ttl}.Input())
	}
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("got %s", got)
	}
}

// A seed in somebody's bug report must go on replaying, so a change to the draws has to be meant.
func TestTheDrawsOfASeedAreStable(t *testing.T) {
	const want uint32 = 3963987852
	if got := crc32.ChecksumIEEE(fmt.Append(nil, props.Contract{}.Sample(props.Options{Checks: 1000, Seed: 1}))); got != want {
		t.Errorf("the draws sum to %d, want %d", got, want)
	}
}

func TestWhatTheGeneratorReaches(t *testing.T) {
	c := props.Contract{Min: 90 * second, Max: 1000 * time.Hour}
	ttls := c.Sample(props.Options{Checks: 2000, Seed: 1})
	for name, match := range map[string]func(time.Duration) bool{
		"zero":                 is(0),
		"negative":             func(d time.Duration) bool { return d < -second },
		"under a unit":         short,
		"whole":                func(d time.Duration) bool { return d > 0 && d%second == 0 },
		"just over whole":      func(d time.Duration) bool { return d > second && d%second == 1 },
		"just under whole":     func(d time.Duration) bool { return d > second && d%second == second-1 },
		"half":                 func(d time.Duration) bool { return d%second == second/2 },
		"whole milliseconds":   func(d time.Duration) bool { return d%ms == 0 && d%second > 0 && d%second != second/2 },
		"around the minimum":   func(d time.Duration) bool { return (d - c.Min).Abs() < second },
		"around the maximum":   func(d time.Duration) bool { return (d - c.Max).Abs() < second },
		"from an hour to days": func(d time.Duration) bool { return d > time.Hour && d < 10*day },
		"past 32 bits":         func(d time.Duration) bool { return d > 1<<32*second },
	} {
		if n := len(slices.DeleteFunc(slices.Clone(ttls), func(d time.Duration) bool { return !match(d) })); n < 10 {
			t.Errorf("%s: %d of %d draws, want at least 10", name, n, len(ttls))
		}
	}
}
