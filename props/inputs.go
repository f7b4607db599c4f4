package props

import (
	"cmp"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"pgregory.net/rapid"
)

const (
	day  = 24 * time.Hour
	year = 365 * day

	past32Bits = 140 * year // of seconds, signed or not
)

// Edges returns the fixed TTLs that every check under c starts with, the
// simplest first. Each is an input at which some real conversion goes wrong.
func (c Contract) Edges() []time.Duration {
	const ms, s = time.Millisecond, time.Second
	unit, floor := c.unit(), c.floor()
	edges := []time.Duration{
		s, 30 * s, 5 * time.Minute, 1500 * ms, 1400 * ms, 500 * ms, ms, 0, -30 * s, -time.Hour, -ms,
		2 * s, 2500 * ms, 1999 * ms, 59 * s, 60 * s, 61 * s, 60500 * ms, time.Hour, day, -s, -1500 * ms,
		unit, unit + unit/2, unit + unit/5*2, unit / 2, floor, floor / 2, c.Max, 2 * c.Max,
		30 * day, 31 * day, // memcached reads more than 30 days as a date
		50 * day, year, 70 * year, past32Bits, // past 32 bits of milliseconds, and of seconds
		s + ms, s + time.Microsecond, s + 1, s - 1, time.Microsecond, 1,
		-1, -2, // the sentinels of go-redis
		unit + 1, unit - 1, floor + 1, floor - 1, c.Max + 1, c.Max - 1,
		1<<24*s + 1, 1<<53 + 1, // where float64 loses a nanosecond
		(1<<31 - 1) * s, 1 << 31 * s, 1 << 32 * s,
		math.MaxInt64 / unit * unit, math.MaxInt64, math.MinInt64,
	}
	var distinct []time.Duration
	for _, ttl := range edges {
		if !c.skips(ttl) && !slices.Contains(distinct, ttl) {
			distinct = append(distinct, ttl)
		}
	}
	return distinct
}

// Durations generates TTLs of every size and sign, dense where conversions
// under c go wrong. rapid's own integers are never a whole number of seconds,
// so it draws the whole units and the rest apart.
func (c Contract) Durations() *rapid.Generator[time.Duration] {
	unit := int64(c.unit())
	most := math.MaxInt64 / unit
	whole := rapid.OneOf(
		rapid.Int64Range(0, min(3, most)),
		rapid.Int64Range(0, most),
		rapid.Map(rapid.Int64Range(0, most), func(n int64) int64 { return most >> (n % 32) }),
		rapid.Int64Range(-most, 0),
		rapid.SampledFrom([]int64{int64(c.floor()) / unit, int64(cmp.Or(c.Max, time.Minute)) / unit}),
	)
	rest := rapid.OneOf(
		rapid.SampledFrom([]int64{0, 0, 1, -1, unit / 2}),
		rapid.Int64Range(-unit+1, unit-1),
		rapid.Map(rapid.Int64Range(0, 999), func(thousandths int64) int64 { return unit / 1000 * thousandths }),
	)
	return rapid.Custom(func(t *rapid.T) time.Duration {
		// A sum past the largest Duration wraps to one of the smallest, which is as good an input.
		return time.Duration(whole.Draw(t, "whole")*unit + rest.Draw(t, "rest"))
	})
}

// Options say how many TTLs to generate after the edges, and from which seed.
type Options struct {
	// Checks is the number to generate. If it is 0, the check chooses, and
	// RAPID_CHECKS or -rapid.checks can raise its choice.
	Checks int

	// Seed fixes the generated TTLs. If it is 0, RAPID_SEED or -rapid.seed
	// does, and failing that it is random.
	Seed uint64

	// Longest, if set, leaves longer TTLs untried. The report says so.
	Longest time.Duration
}

// OrDefault fills in what o leaves open, with at least the given number of checks.
func (o Options) OrDefault(checks int) Options {
	o.Checks = cmp.Or(o.Checks, max(checks, rapidSetting[int]("rapid.checks")))
	o.Seed = cmp.Or(o.Seed, rapidSetting[uint64]("rapid.seed"), uint64(rand.Uint32()), 1)
	return o
}

func rapidSetting[T any](name string) (value T) {
	if f := flag.Lookup(name); f != nil {
		value, _ = f.Value.(flag.Getter).Get().(T)
	}
	return value
}

// Sample returns o.Checks TTLs from [Contract.Durations], the same ones for the same o.Seed.
//
// Checks draw this way because rapid.Check needs a test binary, takes its
// settings from the whole process, and stops at the first kind of fault.
func (c Contract) Sample(o Options) []time.Duration {
	durations := c.Durations()
	seeds := rand.New(rand.NewPCG(o.Seed, 0))
	ttls := make([]time.Duration, o.Checks)
	for i := range ttls {
		ttls[i] = durations.Example(seeds.Int())
	}
	return ttls
}
