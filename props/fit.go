package props

import (
	"cmp"
	"math"
	"time"
)

// A guess is a contract that might describe the code better over some TTLs.
type guess struct {
	contract Contract
	from, to time.Duration
}

// fit returns the contract nearest to the declared one that describes what was
// seen, and a case for each difference. It guesses only what libraries choose
// on purpose, so that a fault is not explained away as a policy.
func (e *examination) fit() (Contract, []Finding) {
	seen := e.contract
	var differences []Finding
	for _, axis := range []func(Contract) []guess{e.units, e.jitters, e.minimums, e.maximums, e.zeros, e.negatives} {
		best, ok := e.best(seen, axis(seen))
		if !ok {
			continue
		}
		k, ok := e.first(func(k *Case) bool {
			return best.covers(k) && e.contract.broken(k) != nil && best.contract.broken(k) == nil
		})
		if ok {
			differences = append(differences, e.contract.finding(k))
		}
		seen = best.contract
	}
	// A case that only several changes together explain must still be shown.
	if len(differences) == 0 {
		return e.contract, nil
	}
	return seen, differences
}

func (g guess) covers(k *Case) bool { return g.from <= k.TTL && k.TTL <= g.to }

// best returns the first guess that leaves the fewest cases unexplained, if it
// explains more than three quarters of those that break the current contract.
func (e *examination) best(current Contract, guesses []guess) (best guess, ok bool) {
	fewest := math.MaxInt
	for _, g := range guesses {
		before, after := e.unexplained(current, g), e.unexplained(g.contract, g)
		if 4*after < before && after < fewest && g.contract.Validate() == nil {
			best, ok, fewest = g, true, after
		}
	}
	return best, ok
}

// unexplained counts the TTLs within g's range that break c. A floor too short
// to be seen does not explain a missing value, though it is not disproved.
func (e *examination) unexplained(c Contract, g guess) int {
	ttls := map[time.Duration]bool{}
	for i := range e.cases {
		k := &e.cases[i]
		unseenFloor := k.TTL <= 0 && k.State == Missing && c.Policy(k.TTL) == Clamp
		if g.covers(k) && (unseenFloor || c.broken(k) != nil) {
			ttls[k.TTL] = true
		}
	}
	return len(ttls)
}

// truncating returns c as a client keeps it that cuts a TTL to milliseconds.
func truncating(c Contract) Contract {
	c.Unit, c.Early = time.Millisecond, cmp.Or(c.Early, time.Millisecond)
	return c
}

// units guesses milliseconds, which most clients truncate and a deadline may overshoot.
func (e *examination) units(c Contract) []guess {
	c.Unit = time.Millisecond
	guesses := []guess{{c, time.Second, day}, {truncating(c), time.Second, day}}
	if k, _ := e.first(at(time.Second)); k.State == Stored {
		c.Late = time.Millisecond
		guesses = append(guesses, guess{c, time.Second, day})
	}
	return guesses
}

// jitters guesses only if one TTL, asked again, gets lifetimes further apart
// than a deadline that is cut to whole seconds would give.
func (e *examination) jitters(c Contract) (guesses []guess) {
	e.repeat(time.Hour)
	if shorter, longer := e.extremes(c, at(time.Hour)); longer.minus(shorter) <= Lifetime(time.Second) {
		return nil
	}
	e.repeat(time.Nanosecond)
	if _, fraction := e.first(func(k *Case) bool { return k.Shortest.roundUp(time.Second) > k.Longest }); fraction {
		c = truncating(c)
	}
	for _, c.Jitter = range []float64{0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.5} {
		guesses = append(guesses, guess{c, time.Hour, day})
	}
	return guesses
}

func (e *examination) minimums(c Contract) []guess {
	limit, policy := e.limit(c, time.Nanosecond)
	if limit > day {
		return nil
	}
	if policy == Reject && limit < time.Millisecond {
		limit, policy = time.Millisecond, Any // a time-out that follows the TTL, with no sharp edge
	}
	c.Min, c.UnderMin = limit, policy
	if c.Min == c.unit() {
		c.Min = 0
	}
	return []guess{{c, 1, limit}}
}

// maximums looks well short of the largest Duration, where a limit is an overflow and not a choice.
func (e *examination) maximums(c Contract) []guess {
	limit, policy := e.limit(c, past32Bits)
	if limit <= c.floor() {
		return nil // one lifetime for every TTL is no policy
	}
	c.Max, c.OverMax = limit.Truncate(c.unit()), policy
	return []guess{{c, limit, math.MaxInt64}}
}

// limit infers a minimum or maximum from what happened to a TTL beyond it, or returns 0.
func (e *examination) limit(c Contract, beyond time.Duration) (time.Duration, Policy) {
	k, _ := e.first(at(beyond))
	t := c.try(&k)
	switch {
	case k.ByStore || t.longest == Forever:
		return 0, Clamp
	case k.State != Rejected:
		return time.Duration(roundest(t.shortest, t.longest)), Clamp
	}
	inside, _ := e.first(func(k *Case) bool { return k.TTL > 0 && k.State != Rejected })
	return bisect(beyond, inside.TTL, func(ttl time.Duration) bool {
		k, ok := e.ask(ttl)
		return ok && k.State != Rejected
	}), Reject
}

func (e *examination) zeros(c Contract) []guess {
	return e.policies(guess{c, 0, 0}, func(c *Contract) *Policy { return &c.Zero })
}

func (e *examination) negatives(c Contract) []guess {
	return e.policies(guess{c, math.MinInt64, -1}, func(c *Contract) *Policy { return &c.Negative })
}

// policies guesses each policy for g's range, and Any if one default lifetime serves all of it.
func (e *examination) policies(g guess, field func(*Contract) *Policy) []guess {
	candidates := []Policy{Clamp, Reject, Expire, Persist}
	shorter, longer := e.extremes(g.contract, g.covers)
	if Lifetime(g.contract.floor()) < shorter && longer/2 < shorter && longer < Lifetime(10*year) {
		candidates = append(candidates, Any)
	}
	var guesses []guess
	for _, policy := range candidates {
		*field(&g.contract) = policy
		guesses = append(guesses, g)
	}
	return guesses
}

// extremes returns what one matching case lived at most, and another at least.
func (e *examination) extremes(c Contract, match func(*Case) bool) (shorter, longer Lifetime) {
	shorter = Forever
	for i := range e.cases {
		if k := &e.cases[i]; match(k) {
			t := c.try(k)
			shorter, longer = min(shorter, t.longest), max(longer, t.shortest)
		}
	}
	return shorter, longer
}

func at(ttl time.Duration) func(*Case) bool { return func(k *Case) bool { return k.TTL == ttl } }
