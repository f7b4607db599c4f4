// Package spellings writes max(1, ceil(seconds)) in many ways.
package spellings

import (
	"cmp"
	m "math"
	clock "time"
)

type duration = clock.Duration

const (
	second = clock.Second
	nanos  = 1_000_000_000
	least  = 1
)

func MathCeil(d duration) int64 { return max(1, int64(m.Ceil(d.Seconds()))) }

func MathMax(d duration) int64 { return int64(m.Max(least, m.Ceil(float64(d)/float64(second)))) }

func NegatedFloor(d duration) int64 { return max(int64(-m.Floor(-d.Seconds())), 1) }

func Remainder(d duration) int64 {
	n, rest := int64(d/second), d%second
	if rest != 0 && d > 0 {
		n += 1
	}
	if n < least {
		n = least
	}
	return n
}

func RemainderReturns(d duration) int64 {
	if d <= 0 {
		return 1
	}
	if d%second == 0 {
		return int64(d / second)
	}
	return int64(d/second) + 1
}

func Padded(d duration) int64 { return max(1, int64((d+second-1)/second)) }

func PaddedByNanosecond(d duration) int64 {
	d = max(d, second)
	d += second - clock.Nanosecond
	return int64(d / second)
}

func PaddedInteger(d duration) int64 {
	ns := d.Nanoseconds()
	if 0 >= ns {
		return least
	}
	return (ns + nanos - 1) / nanos
}

func PaddedMilliseconds(d duration) int64 { return max(1, (d.Milliseconds()+999)/1000) }

func MinusOne(d duration) int64 {
	if d < 1 {
		d = 1
	}
	return 1 + int64(d-1)/int64(second)
}

func TruncateThenAdd(d duration) int64 {
	whole := d.Truncate(second)
	if whole < d {
		whole += second
	}
	return int64(max(whole, second).Seconds())
}

func AddThenTruncate(d duration) int64 {
	return max(1, int64((d + second - 1).Truncate(second).Seconds()))
}

func MultiplyBack(d duration) (n int64) {
	n = int64(d.Seconds())
	if duration(n)*second < d {
		n++
	}
	switch {
	case n <= 0:
		return 1
	default:
		return
	}
}

func FloatCompare(d duration) int64 {
	s := d.Seconds()
	n := int64(s)
	if s > float64(n) {
		n++
	}
	return max(n, 1)
}

func Modf(d duration) int64 {
	whole, fraction := m.Modf(d.Seconds())
	if fraction > 0 {
		whole++
	}
	return int64(m.Max(whole, 1))
}

func RoundThenFix(d duration) int64 {
	r := d.Round(second)
	if r < d {
		r += second
	}
	return max(1, int64(r/second))
}

func DefaultFirst(d duration) int64 {
	n := int64(1)
	if d > 0 {
		n = int64(m.Ceil(d.Seconds()))
	}
	return n
}

func PositiveFirst(d duration) int64 {
	if n := int64(m.Ceil(d.Seconds())); n > 0 {
		return n
	}
	return 1
}

func SignOfRemainder(d duration) int64 { return max(1, int64(d/second+min(d%second, 1))) }

func NamedConditions(d duration) int64 {
	n, partial := int64(d/second), d%second > 0
	if partial {
		n++
	}
	enough := n >= 1
	if !enough {
		return 1
	}
	return n
}

func Or(d duration) int64 { return cmp.Or(int64(m.Ceil(max(d, 0).Seconds())), 1) }

func Closure(d duration) int64 {
	up := func(x float64) float64 { return m.Ceil(x) }
	return max(1, int64(up(d.Seconds())))
}

var Variable = func(d duration) int64 { return max(1, int64(m.Ceil(d.Seconds()))) }

type entry struct{ ttl, unit duration }

func (e *entry) count() int64 {
	if e.ttl < e.unit {
		return 1
	}
	return int64((e.ttl + e.unit - 1) / e.unit)
}

func Fields(d duration) int64 { return (&entry{d, second}).count() }

type lifetime duration

func (l lifetime) seconds() int64 { return larger(1, int64(m.Ceil(duration(l).Seconds()))) }

func larger(a, b int64) int64 {
	if a > b {
		return a
	}
	return b
}

func NamedType(d duration) int64 { return lifetime(d).seconds() }

func ceilDiv[T ~int64](a, b T) T { return (a + b - 1) / b }

func Generic(d duration) int64 { return max(1, int64(ceilDiv(d, second))) }

func divideUp(a, b int64) int64 {
	q := a / b
	if a%b > 0 {
		q++
	}
	return q
}

func atLeastOne(n int64) int64 {
	if n < 1 {
		return 1
	}
	return n
}

func Helpers(d duration) int64 { return atLeastOne(divideUp(int64(d), int64(second))) }
