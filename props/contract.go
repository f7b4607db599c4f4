package props

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Contract says what must happen to each TTL. The zero value is the rule of
// SETEX done right: whole seconds, rounded up, with a floor of one.
//
// Whatever it declares, a positive TTL may not become permanent, and a TTL of
// a minute or more may not vanish.
type Contract struct {
	Unit time.Duration // what one count stands for; 0 means a second
	Min  time.Duration // the shortest lifetime; 0 means one unit
	Max  time.Duration // the longest lifetime, in whole units; 0 means no limit

	Early  time.Duration // how long before its TTL a value may expire
	Late   time.Duration // how long after its TTL, rounded up, a value may remain
	Jitter float64       // the fraction by which a TTL may move either way: 0.05 is 5%

	Zero     Policy // for a TTL of 0
	Negative Policy // for a TTL below 0
	UnderMin Policy // for a positive TTL below Min
	OverMax  Policy // for a TTL above Max
}

// A Policy says what happens to a TTL outside the range of a [Contract].
type Policy int

// The policies. For a conversion, Expire means a count of 0 or less, and
// Persist means 0 or -1.
const (
	Clamp   Policy = iota // moved to the nearer of Min and Max
	Reject                // refused with an error
	Expire                // the value is gone at once, and so is an older one
	Persist               // stored with no expiry
	Any                   // left to the code, as when it applies a default
)

var policyNames = []string{Clamp: "clamp", Reject: "reject", Expire: "expire", Persist: "persist", Any: "any"}

func (p Policy) known() bool { return p >= Clamp && p <= Any }

func (p Policy) String() string {
	if !p.known() {
		return fmt.Sprintf("Policy(%d)", int(p))
	}
	return policyNames[p]
}

// Set parses a policy's name, which makes *Policy a [flag.Value].
func (p *Policy) Set(name string) error {
	i := slices.Index(policyNames, strings.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		return fmt.Errorf("want one of %s", strings.Join(policyNames, ", "))
	}
	*p = Policy(i)
	return nil
}

// long is the shortest TTL that no contract may allow to vanish.
const long = time.Minute

// Validate returns the reason why c contradicts itself, or nil.
func (c Contract) Validate() error {
	var reason string
	switch {
	case min(c.Unit, c.Min, c.Max, c.Early, c.Late) < 0:
		reason = "the unit, the limits and the allowances cannot be negative"
	case !(c.Jitter >= 0 && c.Jitter < 1):
		reason = fmt.Sprintf("jitter is %v, want a fraction from 0 to below 1, such as 0.05 for 5%%", c.Jitter)
	case !c.Zero.known() || !c.Negative.known() || !c.UnderMin.known() || !c.OverMax.known():
		reason = "a policy is none of " + strings.Join(policyNames, ", ")
	case c.Max%c.unit() != 0:
		reason = fmt.Sprintf("the maximum %s is not a whole number of units of %s", format(c.Max), format(c.unit()))
	case c.Max != 0 && c.Max < c.Min:
		reason = fmt.Sprintf("the minimum %s is above the maximum %s", format(c.Min), format(c.Max))
	case c.Max == 0 && c.OverMax != Clamp:
		reason = fmt.Sprintf("over-max is %s, but there is no maximum", c.OverMax)
	case c.UnderMin == Persist || c.OverMax == Persist:
		reason = "under-min and over-max cannot be persist: a positive TTL may not become permanent"
	case c.OverMax == Expire:
		reason = "over-max cannot be expire: a long TTL may not vanish"
	case c.UnderMin == Expire && c.floor() > long:
		reason = fmt.Sprintf("under-min cannot be expire with a minimum above %s: a long TTL may not vanish", format(long))
	default:
		return nil
	}
	return errors.New("bad contract: " + reason)
}

func (c Contract) unit() time.Duration  { return cmp.Or(c.Unit, time.Second) }
func (c Contract) floor() time.Duration { return cmp.Or(c.Min, c.unit()) }

// Exact reports whether c allows just one lifetime for each TTL that it stores.
func (c Contract) Exact() bool { return c.Early == 0 && c.Late == 0 && c.Jitter == 0 }

// Policy returns the policy that governs ttl. Within the range it is Clamp.
func (c Contract) Policy(ttl time.Duration) Policy {
	switch {
	case ttl < 0:
		return c.Negative
	case ttl == 0:
		return c.Zero
	case ttl < c.floor():
		return c.UnderMin
	case ttl > c.Max:
		return c.OverMax // which is Clamp where there is no maximum
	}
	return Clamp
}

// skips reports whether c has nothing at all to say about ttl.
func (c Contract) skips(ttl time.Duration) bool { return ttl <= 0 && c.Policy(ttl) == Any }

// Window returns the shortest and the longest time that a value stored for ttl may live.
func (c Contract) Window(ttl time.Duration) (earliest, latest Lifetime) {
	switch c.Policy(ttl) {
	case Clamp:
		earliest, latest = c.clampedWindow(ttl)
	case Expire:
		latest = Lifetime(c.Late)
	case Persist:
		earliest, latest = Forever, Forever
	case Reject, Any:
		latest = Forever
	}
	if ttl >= long {
		earliest = max(earliest, min(latest, Lifetime(time.Second)))
	}
	return earliest, latest
}

func (c Contract) clampedWindow(ttl time.Duration) (earliest, latest Lifetime) {
	least := Lifetime(c.Min)
	if ttl <= 0 {
		least = Lifetime(c.floor())
	}
	target := max(Lifetime(max(ttl, 0)), least)
	if c.Max != 0 {
		target = min(target, Lifetime(c.Max))
	}
	spread := target.fraction(c.Jitter)
	earliest = max(target.minus(spread).minus(Lifetime(c.Early)), least.minus(least.fraction(c.Jitter)))
	latest = target.plus(spread).roundUp(c.unit()).plus(Lifetime(c.Late))
	return earliest, latest
}

// unchecked says what a pass under c does not show.
func (c Contract) unchecked() []string {
	var notes []string
	if c.Zero == Any {
		notes = append(notes, "a TTL of 0")
	}
	if c.Negative == Any {
		notes = append(notes, "negative TTLs")
	}
	if c.UnderMin == Any {
		notes = append(notes, "how long TTLs under "+format(c.floor())+" live")
	}
	if c.OverMax == Any {
		notes = append(notes, "how long TTLs over "+format(c.Max)+" live")
	}
	return notes
}
