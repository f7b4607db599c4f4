package e2e

import (
	"strconv"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

// What PTTL answers instead of a time.
const (
	noExpiry = -1
	noKey    = -2
)

// A reading is a key's PTTL and the time that had passed since it was written.
type reading struct {
	pttl int64

	// The write and the read each took a while, so the time between them is
	// known only to lie from least to most.
	least, most time.Duration

	// drift is how many milliseconds another machine's clock may disagree by.
	drift int64

	// The server's own clock in milliseconds, before the write and after the
	// read, and the key's deadline on it. All are 0 where it does not tell.
	before, after, deadline int64
}

// bounds encloses, in milliseconds, the lifetime that the key was given.
// It reports false if the server's clock and ours disagree.
//
// The server cuts its clock to whole milliseconds, so two commands a moment
// apart can straddle a tick. That is why the most is rounded up.
func (r reading) bounds() (shortest, longest int64, ok bool) {
	least := r.least.Milliseconds() - r.drift
	most := (r.most + time.Millisecond - 1).Milliseconds() + r.drift
	if r.before != 0 {
		ticks := r.after - r.before
		if ticks < least || ticks > most {
			return 0, 0, false
		}
		most = ticks
	}
	switch {
	case r.pttl == noKey:
		return 0, most, true
	case r.deadline > 0:
		return max(r.pttl+least, r.deadline-r.after), r.deadline - r.before, true
	}
	return r.pttl + least, r.pttl + most, true
}

func (r reading) outcome() props.Outcome {
	o := props.Outcome{State: props.Stored, PTTL: strconv.FormatInt(r.pttl, 10)}
	if r.pttl == noExpiry {
		o.State = props.Permanent
		return o
	}
	shortest, longest, ok := r.bounds()
	if !ok {
		o.Longest, o.Doubt = props.Forever, "the server's clock jumped"
		return o
	}
	if r.pttl == noKey {
		o.State = props.Missing
	}
	o.Shortest, o.Longest = props.LifetimeOf(shortest, time.Millisecond), props.LifetimeOf(longest, time.Millisecond)
	return o
}
