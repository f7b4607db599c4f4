package e2e

import (
	"errors"
	"fmt"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

const (
	// coarsest is the largest slack that a pass may have, where the contract
	// does not confine lifetimes to whole seconds.
	coarsest = props.Lifetime(100 * time.Millisecond)

	// triesWhenStalled is how often a case is tried before "could not tell".
	triesWhenStalled = 4

	// sharpening is how long to keep trying a passing case for an exact reading.
	// A watch is never exact, so it is not sharpened.
	sharpening = 5 * time.Millisecond
)

// wholeSeconds reports whether lifetimes under c come a second or more apart,
// so that a reading which excludes the neighbours has resolved one exactly.
func wholeSeconds(c props.Contract) bool { return c.Exact() && c.Unit%time.Second == 0 }

// settle repeats try, each time on a fresh key, until its outcome proves a
// fault or is sharp enough to pass. A stall only widens an outcome, so it can
// lead to a doubt but never to either verdict.
func settle(c props.Contract, ttl time.Duration, try func() (props.Outcome, error)) (props.Outcome, error) {
	var best props.Outcome
	least, start := props.Forever, time.Now()
	for tries := 1; ; tries++ {
		o, err := try()
		if errors.Is(err, errErratic) {
			return erratic(c, ttl, o), nil
		}
		if err != nil {
			return o, err
		}
		broken, slack := c.Judge(props.Case{TTL: ttl, Outcome: o})
		if o.Doubt != "" {
			broken, slack = false, props.Forever
		}
		if broken || slack == 0 || wholeSeconds(c) && !o.Watched && slack < props.Lifetime(time.Second) {
			return o, nil
		}
		if slack <= least {
			best, least = o, slack
		}
		switch {
		case least <= coarsest && (o.Watched || time.Since(start) >= sharpening):
			return best, nil
		case least > coarsest && tries >= triesWhenStalled:
			if best.Doubt == "" {
				best.Doubt = fmt.Sprintf("the write or the read stalled in all %d tries", tries)
			}
			return best, nil
		}
	}
}

// erratic returns the outcome of a refusal that did not come again. It is not
// retried, since that would pass an adapter which fails half of the time.
func erratic(c props.Contract, ttl time.Duration, o props.Outcome) props.Outcome {
	if c.Policy(ttl) == props.Any {
		return o
	}
	o.Doubt = fmt.Sprintf("%v: %.200q", errErratic, o.Text)
	if c.Policy(ttl) != props.Reject {
		o.State, o.Longest = props.Stored, props.Forever // which breaks no rule
	}
	return o
}
