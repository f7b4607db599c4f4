package props

import (
	"fmt"
	"math"
	"math/bits"
	"strings"
	"time"
)

// A Lifetime is how long a value lives, in nanoseconds. It reaches twice as far
// as a Duration, since the largest Duration rounded up does not fit in one.
// Its arithmetic saturates instead of wrapping.
type Lifetime uint64

// Forever is the lifetime of a value that does not expire.
const Forever Lifetime = math.MaxUint64

// longestFinite is where arithmetic saturates: about 584 years.
const longestFinite = Forever - 1

// LifetimeOf returns count units, or 0 if count is negative.
func LifetimeOf(count int64, unit time.Duration) Lifetime {
	overflow, product := bits.Mul64(uint64(max(count, 0)), uint64(unit))
	if overflow != 0 {
		return longestFinite
	}
	return min(Lifetime(product), longestFinite)
}

func (l Lifetime) plus(m Lifetime) Lifetime  { return l + min(m, longestFinite.minus(l)) }
func (l Lifetime) minus(m Lifetime) Lifetime { return l - min(l, m) }

func (l Lifetime) roundUp(unit time.Duration) Lifetime {
	u := Lifetime(unit)
	return l.plus((u - l%u) % u)
}

// fraction errs on the large side by more than float64 loses, so that jitter
// computed in floating point stays within it.
func (l Lifetime) fraction(f float64) Lifetime {
	if f == 0 {
		return 0
	}
	return Lifetime(math.Ceil(float64(l) * (f + 1e-15)))
}

// roundest returns the lifetime from low to high that ends in the most zeros.
func roundest(low, high Lifetime) Lifetime {
	for step := time.Second; ; step /= 10 {
		if l := low.roundUp(step); l <= high || l == low {
			return l
		}
	}
}

// String returns l as [time.ParseDuration] reads it, where a Duration can hold it.
func (l Lifetime) String() string {
	const second, minute, hour = Lifetime(time.Second), Lifetime(time.Minute), Lifetime(time.Hour)
	switch {
	case l == Forever:
		return "for ever"
	case l == longestFinite:
		return "over 584 years"
	case l < minute:
		return time.Duration(l).String()
	case l%hour == 0:
		return fmt.Sprintf("%dh", l/hour)
	case l%minute == 0:
		return fmt.Sprintf("%dm", l/minute)
	}
	fraction := strings.TrimRight(fmt.Sprintf(".%09d", l%second), ".0")
	return fmt.Sprintf("%d%ss", l/second, fraction)
}

func format(d time.Duration) string {
	if d < 0 {
		return "-" + (-Lifetime(d)).String()
	}
	return Lifetime(d).String()
}
