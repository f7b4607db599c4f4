package normalize

import (
	"fmt"
	"math"
	"time"
)

// Deadline returns the Unix time, in seconds and rounded up, at which a value
// written at now should expire, as EXPIREAT or a deadline column takes it.
// As in [Seconds], a zero or negative ttl counts as one second.
func Deadline(now time.Time, ttl time.Duration) int64 {
	if ttl <= 0 {
		ttl = time.Second
	}
	end := now.Add(ttl)
	seconds := end.Unix()
	if end.Nanosecond() > 0 {
		seconds++
	}
	return seconds
}

// thirtyDays is the largest expiry that memcached reads as a number of seconds.
// It reads a larger one as a Unix time.
const thirtyDays = 2_592_000

// Memcached returns the expiry for an item written to memcached at now. It is
// never 0, which means for ever, and is a Unix time beyond 30 days. It has one
// second added, because memcached's clock may tick right after the write.
// That clock also skips a second about every ten minutes, which can still end
// an item up to a second early: add a second to the ttl of a lock.
//
// It returns an error where memcached's 32 bits cannot hold the deadline,
// which is from 19 January 2038.
func Memcached(now time.Time, ttl time.Duration) (int32, error) {
	if seconds := Seconds(ttl) + 1; seconds <= thirtyDays {
		return int32(seconds), nil
	}
	deadline := Deadline(now, ttl) + 1
	if deadline <= thirtyDays || deadline > math.MaxInt32 {
		return 0, fmt.Errorf("normalize: memcached cannot hold a deadline %v after %v", ttl, now.UTC())
	}
	return int32(deadline), nil
}
