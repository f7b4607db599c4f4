// Package normalize turns a time to live into the integer that a store takes.
//
// It rounds up, because the costs are unequal: a key that expires late is stale
// for less than one unit, while a key that expires early lets a lock lapse.
package normalize

import "time"

// Seconds returns ttl in whole seconds, rounded up and at least 1, as SETEX takes it.
func Seconds(ttl time.Duration) int64 { return Units(ttl, time.Second) }

// Milliseconds returns ttl in whole milliseconds, rounded up and at least 1, as SET PX takes it.
func Milliseconds(ttl time.Duration) int64 { return Units(ttl, time.Millisecond) }

// Units returns the smallest positive number of units that lasts at least ttl.
// It is exact for every ttl, and panics if unit is not positive.
//
// That a zero or negative ttl gets one unit is a policy, not a result of rounding.
// Keep the result as an integer: the largest one does not fit back into a Duration.
func Units(ttl, unit time.Duration) int64 {
	if unit <= 0 {
		panic("normalize: unit must be positive")
	}
	n := int64(ttl / unit)
	if ttl%unit > 0 {
		n++
	}
	return max(1, n)
}
