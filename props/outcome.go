package props

import (
	"fmt"
	"time"
)

// A State is the sort of thing that happened to a TTL.
type State int

// The first three states come from conversions, the last three from stores.
const (
	Counted    State = iota // a conversion returned Count
	NotInteger              // a conversion returned a number such as 1.5 or 2.0
	Panicked                // the code panicked
	Rejected                // the code returned an error
	Stored                  // the value lives from Shortest to Longest
	Missing                 // the value was not found, so it lived Longest at most
	Permanent               // the value has no expiry
)

// An Outcome is what was seen to happen to one TTL. It holds no opinion: the
// same outcome is right under one [Contract] and wrong under another.
type Outcome struct {
	State State
	Count int64
	Text  string // the number as it was written, the error or the panic

	// Shortest and Longest enclose the true lifetime. Longest is [Forever]
	// for a value that was still there when a watch ended.
	Shortest, Longest Lifetime

	Watched bool // the lifetime is what a reader saw, so it need not be whole units
	KeptOld bool // tried on an existing key, the write left the old expiry in place
	ByStore bool // the store itself refused the expiry that it was sent

	Doubt string // why the outcome is too vague to pass; it may still fail
	Key   string // the key that a store was given; empty for a conversion
	Sent  string // the commands that the store received, where known
	PTTL  string // the store's own answer, where it was asked
}

// A Case is one TTL and its outcome.
type Case struct {
	TTL time.Duration
	Outcome
}

// Input returns the TTL as reports write it.
func (c Case) Input() string { return format(c.TTL) }

// String describes the outcome, as in "2" or "lives 2s".
func (o Outcome) String() string {
	s := o.describe()
	if o.KeptOld {
		s += " (an existing key keeps its old expiry)"
	}
	return s
}

func (o Outcome) describe() string {
	switch o.State {
	case Counted, NotInteger:
		if o.Text == "" {
			return fmt.Sprint(o.Count)
		}
		return o.Text
	case Panicked:
		return fmt.Sprintf("panics with %.200q", o.Text)
	case Rejected:
		return fmt.Sprintf("fails with %.200q", o.Text)
	case Missing:
		return "leaves no value"
	case Permanent:
		return "has no expiry"
	}
	lifetime := roundest(o.Shortest, o.Longest)
	switch {
	case o.Longest == Forever:
		return "is still there after " + o.Shortest.String()
	case o.Watched:
		return fmt.Sprintf("lives %v to %v", o.Shortest, o.Longest)
	case o.Shortest != o.Longest && lifetime%Lifetime(time.Second) != 0:
		return "lives about " + lifetime.String()
	}
	return "lives " + lifetime.String()
}
