package props

import (
	"math"
	"slices"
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
		if g.contract.Validate() != nil {
			continue
		}
		before, after := e.unexplained(current, g), e.unexplained(g.contract, g)
		if 4*after < before && after < fewest {
			best, ok, fewest = g, true, after
		}
	}
	return best, ok
}

// unexplained counts the TTLs within g's range that break c.
func (e *examination) unexplained(c Contract, g guess) int {
	ttls := map[time.Duration]bool{}
	for i := range e.cases {
		if k := &e.cases[i]; g.covers(k) && c.broken(k) != nil {
			ttls[k.TTL] = true
		}
	}
	return len(ttls)
}

// units guesses milliseconds, which most clients truncate and a deadline may overshoot.
func (e *examination) units(c Contract) []guess {
	const ms = time.Millisecond
	exact, truncated, overshot := c, c, c
	exact.Unit, truncated.Unit, overshot.Unit = ms, ms, ms
	truncated.Early, overshot.Late = max(c.Early, ms), max(c.Late, ms)
	guesses := []guess{{exact, time.Second, day}, {truncated, time.Second, day}}
	if k, _ := e.at(time.Second); k.State == Stored {
		guesses = append(guesses, guess{overshot, time.Second, day})
	}
	return guesses
}

// jitters guesses only if one TTL, asked again, gets different lifetimes.
func (e *examination) jitters(c Contract) []guess {
	first, _ := e.at(5 * time.Minute)
	varies := func() bool {
		again, ok := e.ask(first.TTL)
		a, b := c.try(&first), c.try(&again)
		return ok && a.State == b.State && (a.longest.plus(Lifetime(time.Millisecond)) < b.shortest ||
			b.longest.plus(Lifetime(time.Millisecond)) < a.shortest)
	}
	for tries := 1; !varies(); tries++ {
		if tries == 4 {
			return nil
		}
	}
	e.repeat(time.Nanosecond)
	e.repeat(time.Hour)
	var guesses []guess
	for _, jitter := range []float64{0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.5} {
		c.Jitter = jitter
		guesses = append(guesses, guess{c, time.Hour, day})
	}
	if _, fraction := e.first(func(k *Case) bool {
		return k.State == Stored && !k.Watched && k.Shortest.roundUp(time.Second) > k.Longest
	}); fraction && c.unit() > time.Millisecond {
		for i := range guesses {
			guesses[i].contract.Unit, guesses[i].contract.Early = time.Millisecond, max(c.Early, time.Millisecond)
		}
	}
	return guesses
}

func (e *examination) minimums(c Contract) []guess {
	limit, policy, ok := e.limit(c, time.Nanosecond)
	if !ok || limit > day {
		return nil
	}
	c.Min, c.UnderMin = limit, policy
	if c.Min == c.unit() {
		c.Min = 0
	}
	return []guess{{c, 1, limit - 1}}
}

func (e *examination) maximums(c Contract) []guess {
	var guesses []guess
	for _, far := range []time.Duration{140 * year, year} {
		// A limit at the very end of the range is an overflow, not a choice.
		if limit, policy, ok := e.limit(c, far); ok && limit > c.floor() && limit < far {
			g := guess{c, limit + 1, math.MaxInt64}
			g.contract.Max, g.contract.OverMax = limit.Truncate(c.unit()), policy
			guesses = append(guesses, g)
		}
	}
	return guesses
}

// limit infers a minimum or maximum from what happened to a TTL beyond it.
func (e *examination) limit(c Contract, beyond time.Duration) (time.Duration, Policy, bool) {
	k, ok := e.at(beyond)
	if !ok || c.broken(&k) == nil || k.ByStore {
		return 0, 0, false
	}
	if k.State == Rejected {
		inside, ok := e.first(func(k *Case) bool { return k.TTL > 0 && k.State != Rejected })
		if !ok || e.probe == nil {
			return 0, 0, false
		}
		return bisect(beyond, inside.TTL, func(ttl time.Duration) bool {
			k, ok := e.ask(ttl)
			return ok && k.State != Rejected
		}), Reject, true
	}
	t := c.try(&k)
	lifetime := time.Duration(roundest(t.shortest, t.longest))
	return lifetime, Clamp, lifetime > 0 && t.longest != Forever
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
	if sample, ok := e.first(g.covers); ok {
		usual := g.contract.try(&sample)
		_, differs := e.first(func(k *Case) bool {
			t := g.contract.try(k)
			return g.covers(k) && (t.shortest/2 > usual.longest || usual.shortest/2 > t.longest)
		})
		if !differs && usual.shortest > Lifetime(g.contract.floor()) && usual.longest < Lifetime(10*year) {
			candidates = append(candidates, Any)
		}
	}
	var guesses []guess
	for _, policy := range candidates {
		*field(&g.contract) = policy
		guesses = append(guesses, g)
	}
	return guesses
}

func (e *examination) at(ttl time.Duration) (Case, bool) {
	if i := slices.IndexFunc(e.cases, func(k Case) bool { return k.TTL == ttl }); i >= 0 {
		return e.cases[i], true
	}
	return Case{}, false
}
