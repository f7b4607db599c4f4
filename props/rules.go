package props

import (
	"fmt"
	"time"
)

// A Kind sorts faults by their consequence, worst first.
type Kind int

// The kinds of fault.
const (
	NeverExpires Kind = iota
	Gone
	Early
	Refused
	Late
)

func (k Kind) String() string {
	return [...]string{"never expires", "gone", "early", "refused", "late"}[k]
}

// A rule is one way to break a contract, and the words for it.
type rule struct {
	name   string
	kind   Kind
	broken func(trial) bool
	why    func(trial) string
}

// rules is the specification. The first rule that a case breaks explains it.
var rules = []rule{
	{"no-panic", Refused,
		func(t trial) bool { return t.State == Panicked },
		says("the caller crashes")},
	{"integer", Refused,
		func(t trial) bool { return t.State == NotInteger },
		says("not written as an integer, so a store refuses it")},
	{"accepted", Refused,
		func(t trial) bool { return t.State == Rejected && t.policy != Reject && t.policy != Any },
		says("the write is lost")},

	{"positive", Gone,
		func(t trial) bool { return t.needsCount() && t.Count < 0 },
		says("a store refuses a negative count, or deletes the key")},
	{"positive", NeverExpires,
		func(t trial) bool { return t.needsCount() && t.Count == 0 },
		says("a store reads 0 as for ever, or refuses it, or deletes the key")},

	{"expires", NeverExpires,
		func(t trial) bool { return t.State == Permanent && t.policy != Persist },
		says("the value stays for ever")},
	{"expires", NeverExpires,
		func(t trial) bool { return t.longest == Forever && t.tooLong() },
		says("it never expires, or far too late")},
	{"present", Gone,
		func(t trial) bool { return t.State == Missing && t.tooShort() },
		says("the write reports success, but the value is lost")},
	{"rejects", Late,
		func(t trial) bool { return t.policy == Reject && t.State != Rejected },
		says("accepted without an error")},
	{"replaces", Late,
		func(t trial) bool { return t.KeptOld && t.policy != Any },
		says("the TTL is ignored")},
	{"persists", Early,
		func(t trial) bool { return t.policy == Persist && !t.persists() },
		says("expires although it should stay")},

	{"never-early", Early,
		trial.tooShort,
		trial.earlyBy},
	{"whole-unchanged", Late,
		func(t trial) bool { return t.tooLong() && t.whole() },
		trial.lateBy},
	{"minimal", Late,
		func(t trial) bool { return t.tooLong() && !t.whole() },
		trial.lateBy},
}

func says(consequence string) func(trial) string {
	return func(trial) string { return consequence }
}

// A trial sets a case beside what a contract wants of it.
type trial struct {
	*Case
	unit              time.Duration
	policy            Policy
	earliest, latest  Lifetime // allowed
	shortest, longest Lifetime // seen
}

func (c Contract) try(k *Case) trial {
	t := trial{Case: k, unit: c.unit(), policy: c.Policy(k.TTL), shortest: k.Shortest, longest: k.Longest}
	t.earliest, t.latest = c.Window(k.TTL)
	if t.policy == Clamp && c.Exact() && !k.Watched {
		t.earliest = t.latest
	}
	switch k.State {
	case Counted:
		t.shortest = LifetimeOf(k.Count, t.unit)
		t.longest = t.shortest
	case Permanent:
		t.shortest, t.longest = Forever, Forever
	}
	return t
}

// broken returns the first rule that the case breaks, or nil.
func (c Contract) broken(k *Case) *rule {
	if c.skips(k.TTL) {
		return nil
	}
	t := c.try(k)
	for i := range rules {
		if rules[i].broken(t) {
			return &rules[i]
		}
	}
	return nil
}

// Judge reports whether the case proves that c was broken. If it does not,
// slack is how far outside the contract the true lifetime could still be.
func (c Contract) Judge(k Case) (broken bool, slack Lifetime) {
	if c.broken(&k) != nil {
		return true, 0
	}
	t := c.try(&k)
	if !t.timed() || t.longest == Forever {
		return false, 0
	}
	return false, max(t.earliest.minus(t.shortest), t.longest.minus(t.latest))
}

// timed reports whether there is a lifetime to hold against the window.
func (t trial) timed() bool {
	return t.State != Rejected && (t.policy != Persist || t.State == Missing)
}

func (t trial) tooShort() bool { return t.timed() && t.longest < t.earliest }
func (t trial) tooLong() bool  { return t.timed() && t.shortest > t.latest }
func (t trial) whole() bool    { return t.TTL > 0 && t.TTL%t.unit == 0 }

func (t trial) needsCount() bool {
	return t.State == Counted && (t.policy == Clamp || t.TTL >= long)
}

func (t trial) persists() bool {
	if t.State == Counted {
		return t.Count == 0 || t.Count == -1
	}
	return t.longest == Forever
}

func (t trial) earlyBy() string {
	asked, lived := Lifetime(max(t.TTL, 0)), roundest(t.shortest, t.longest)
	if t.Watched {
		return fmt.Sprintf("expires at least %v early", t.earliest-t.longest)
	}
	if lived < asked {
		return fmt.Sprintf("expires %v early", asked-lived)
	}
	return fmt.Sprintf("expires %v before the contract allows", t.earliest-lived)
}

func (t trial) lateBy() string {
	switch {
	case t.shortest == longestFinite:
		return "expires centuries late"
	case t.Watched:
		return fmt.Sprintf("expires at least %v late", t.shortest-t.latest)
	}
	return fmt.Sprintf("expires %v late", roundest(t.shortest, t.longest)-t.latest)
}

// want describes what the contract allows, in counts or in lifetimes.
func (t trial) want() string {
	counts := t.Key == ""
	switch {
	case t.policy == Reject:
		return "an error"
	case t.policy == Any:
		return "a value that expires"
	case t.policy == Expire && counts:
		return "0 or less"
	case t.policy == Expire:
		return "no value"
	case t.policy == Persist && counts:
		return "0 or -1"
	case t.policy == Persist:
		return "no expiry"
	case counts:
		unit := Lifetime(t.unit)
		return between(max(1, uint64(t.earliest.roundUp(t.unit)/unit)), uint64(t.latest/unit))
	}
	return between(min(t.earliest.roundUp(time.Millisecond), t.latest), t.latest)
}

func between[T comparable](low, high T) string {
	if low == high {
		return fmt.Sprint(low)
	}
	return fmt.Sprintf("%v to %v", low, high)
}
