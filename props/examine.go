package props

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const (
	defaultChecks = 1000
	mostChecks    = 1_000_000

	// mostDoubts ends a check of a store that keeps stalling: more cases would
	// take long, and could no longer lead to a pass.
	mostDoubts = 3

	// jitterRepeats makes a fault that shows in half the runs all but certain to show.
	jitterRepeats = 32
)

// A Probe hands one TTL to the code under test and says what happened. It
// returns an error only if it could not find out, which ends the check.
type Probe func(ttl time.Duration) (Outcome, error)

// Examine judges whatever probe reaches by c: the edges first, then generated
// TTLs. [Verify] and package e2e are built on it.
func Examine(probe Probe, c Contract, o Options) Report {
	if err := c.Validate(); err != nil {
		return CouldNotTell(c, err)
	}
	o = o.OrDefault(defaultChecks)
	//ttlcheck:excuse conditionals-boundary: a test of the very limit would draw a million TTLs
	if o.Checks < 1 || o.Checks > mostChecks {
		return CouldNotTell(c, fmt.Errorf("checks is %d, want at most %d and not negative", o.Checks, mostChecks))
	}
	edges := c.Edges()
	e := examination{contract: c, probe: probe, longest: o.Longest, edges: edges, cases: make([]Case, 0, len(edges)+o.Checks)}
	e.run(edges...)
	if c.Jitter > 0 {
		e.repeat(time.Nanosecond)
		e.repeat(c.floor())
	}
	e.run(c.Sample(o)...)
	report := e.conclude()
	report.Seed = o.Seed
	return report
}

// Review judges cases that were gathered elsewhere. Give the simplest first.
func Review(cases []Case, c Contract) Report {
	if err := c.Validate(); err != nil {
		return CouldNotTell(c, err)
	}
	e := examination{contract: c, cases: cases}
	return e.conclude()
}

type examination struct {
	contract Contract
	probe    Probe // nil if no more cases can be had
	longest  time.Duration
	edges    []time.Duration
	cases    []Case
	doubts   int
	err      error
}

// ask adds a case for ttl, and reports whether it could.
func (e *examination) ask(ttl time.Duration) (Case, bool) {
	if e.probe == nil || e.err != nil || e.doubts == mostDoubts || e.contract.skips(ttl) || e.longest != 0 && ttl > e.longest {
		return Case{}, false
	}
	outcome, err := e.probe(ttl)
	if err != nil {
		e.err = fmt.Errorf("at TTL %s: %w", format(ttl), err)
		return Case{}, false
	}
	if outcome.Doubt != "" {
		e.doubts++
	}
	k := Case{ttl, outcome}
	e.cases = append(e.cases, k)
	return k, true
}

func (e *examination) run(ttls ...time.Duration) {
	for _, ttl := range ttls {
		e.ask(ttl)
	}
}

func (e *examination) repeat(ttl time.Duration) {
	for range jitterRepeats {
		e.ask(ttl)
	}
}

func (e *examination) conclude() Report {
	r := Report{Contract: e.contract, Seen: e.contract, Unchecked: e.contract.unchecked()}
	if _, broken := e.first(func(k *Case) bool { return e.contract.broken(k) != nil }); broken {
		r.Seen, r.Differences = e.fit()
		r.Faults = e.faults(r.Seen)
	}
	if e.err != nil {
		// Answers from code that then broke down may belong to other questions.
		return CouldNotTell(e.contract, e.err)
	}
	r.Cases = e.cases
	countBelowOne := false
	for i := range e.cases {
		k := &e.cases[i]
		if k.State == Counted {
			countBelowOne = countBelowOne || k.Count < 1 && e.contract.broken(k) == nil
		} else if broken, slack := e.contract.Judge(*k); !broken && k.Doubt != "" {
			r.Doubts = append(r.Doubts, fmt.Sprintf("at TTL %s: %s", k.Input(), k.Doubt))
		} else {
			r.Resolution = max(r.Resolution, time.Duration(slack))
		}
	}
	if e.longest != 0 {
		r.Unchecked = append(r.Unchecked, "TTLs over "+format(e.longest))
	}
	if countBelowOne {
		r.Unchecked = append(r.Unchecked, "what the store does with a count below 1")
	}
	if len(e.cases) == 0 {
		r.Doubts = append(r.Doubts, "nothing was checked")
	}
	switch {
	case len(r.Faults)+len(r.Differences) > 0:
		r.Verdict = Faulty
	case len(r.Doubts) == 0:
		r.Verdict = Sound
	}
	return r
}

// first returns the simplest case that matches: the earliest, since the edges run in that order.
func (e *examination) first(match func(*Case) bool) (Case, bool) {
	for i := range e.cases {
		if match(&e.cases[i]) {
			return e.cases[i], true
		}
	}
	return Case{}, false
}

// faults returns the simplest case of each kind that no policy explains.
func (e *examination) faults(seen Contract) []Finding {
	var faults []Finding
	for kind := NeverExpires; kind <= Late; kind++ {
		shows := func(k *Case) bool {
			r := seen.broken(k)
			return r != nil && r.kind == kind && e.contract.broken(k) != nil
		}
		if k, ok := e.first(shows); ok {
			if !slices.Contains(e.edges, k.TTL) {
				k = e.shrink(k, shows)
			}
			faults = append(faults, seen.finding(k))
		}
	}
	return faults
}

// shrink looks for a smaller and rounder TTL that shows the same fault.
func (e *examination) shrink(k Case, shows func(*Case) bool) Case {
	still := func(ttl time.Duration) bool {
		next, ok := e.ask(ttl)
		if ok = ok && shows(&next); ok {
			k = next
		}
		return ok
	}
	unit := e.contract.unit()
	rest := k.TTL % unit
	if !still(rest) {
		bisect(0, k.TTL/unit, func(whole time.Duration) bool { return still(whole*unit + rest) })
	}
	for step := unit; k.TTL%step != 0; step = cmp.Or(step/10, 1) {
		if down := k.TTL.Truncate(step); !still(down) {
			still(down + step)
		}
	}
	return k
}

// bisect returns the value next to the boundary on the side of yes. It takes
// test to be false at no and true at yes, which may come in either order.
func bisect(no, yes time.Duration, test func(time.Duration) bool) time.Duration {
	for {
		middle := no + (yes-no)/2
		switch {
		case middle == no:
			return yes
		case test(middle):
			yes = middle
		default:
			no = middle
		}
	}
}
