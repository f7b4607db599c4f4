package props

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// A Verdict is the answer of a check. The zero value is not a pass.
type Verdict int

// The verdicts.
const (
	Unknown Verdict = iota // the check could not tell
	Sound                  // every case kept the contract
	Faulty                 // some case broke it
)

func (v Verdict) String() string { return [...]string{"could not tell", "sound", "faulty"}[v] }

// A Report is a verdict with its evidence.
type Report struct {
	Verdict  Verdict
	Contract Contract
	Server   string // where a store was checked

	Faults      []Finding // one for each kind, worst first
	Differences []Finding // cases that break Contract but would be right under Seen
	Seen        Contract  // the policy that the code seems to follow

	Doubts     []string      // what could not be told, and why
	Unchecked  []string      // what a pass does not show
	Resolution time.Duration // how far a passing lifetime could be outside the contract

	Seed  uint64
	Cases []Case
}

// A Finding is the simplest case that breaks a contract in some way.
type Finding struct {
	Case
	Kind        Kind
	Rule        string
	Want        string
	Consequence string
}

// finding puts into words a case that breaks c.
func (c Contract) finding(k Case) Finding {
	r, t := c.broken(&k), c.try(&k)
	return Finding{Case: k, Kind: r.kind, Rule: r.name, Want: t.want(), Consequence: r.why(t)}
}

// String reads like "f(1.4s) = 1, want 2: expires 400ms early".
func (f Finding) String() string {
	call := "f(%s) "
	switch {
	case f.Key != "":
		call = "set(%s) "
	case f.State == Counted || f.State == NotInteger:
		call += "= "
	}
	return fmt.Sprintf(call+"%v, want %s: %s", f.Input(), f.Outcome, f.Want, f.Consequence)
}

// CouldNotTell returns the report of a check that err brought to an end.
func CouldNotTell(c Contract, err error) Report {
	return Report{Contract: c, Seen: c, Doubts: []string{err.Error()}}
}

// Err returns nil if the verdict is [Sound], and otherwise the report as an error.
func (r Report) Err() error {
	if r.Verdict == Sound {
		return nil
	}
	return errors.New(r.String())
}

// String returns the report for the reader of a Go test.
func (r Report) String() string {
	return r.Text(r.Seen.GoString(), fmt.Sprintf("RAPID_SEED=%d", r.Seed))
}

// Text returns the report, given how its reader would write r.Seen and r.Seed.
func (r Report) Text(seen, seed string) string {
	var b strings.Builder
	b.WriteString(r.Summary())
	list := func(title string, findings []Finding, label func(Finding) string) {
		if len(findings) > 0 {
			fmt.Fprintf(&b, "\n\n%s:", title)
		}
		for _, f := range findings {
			fmt.Fprintf(&b, "\n  %s%v", label(f), f)
			if f.Sent != "" {
				fmt.Fprintf(&b, "\n    sent: %s", f.Sent)
			}
		}
	}
	list("Faults", r.Faults, func(f Finding) string { return fmt.Sprintf("%v (rule %s): ", f.Kind, f.Rule) })
	list("Differences of policy", r.Differences, func(Finding) string { return "" })
	if len(r.Differences) > 0 {
		fmt.Fprintf(&b, "\nIf these are meant, declare them:\n  %s", seen)
	}
	if r.Verdict != Sound && len(r.Cases) > 0 {
		b.WriteString("\n")
	}
	for _, doubt := range r.Doubts {
		if len(r.Cases) == 0 {
			fmt.Fprintf(&b, ": %s", doubt)
		} else {
			fmt.Fprintf(&b, "\nCould not tell %s", doubt)
		}
	}
	for _, note := range r.Unchecked {
		fmt.Fprintf(&b, "\nNot checked: %s", note)
	}
	if r.Verdict != Sound && len(r.Cases) > 0 {
		fmt.Fprintf(&b, "\nReplay with %s", seed)
	}
	return b.String()
}

// Summary returns the first line of the report.
func (r Report) Summary() string {
	s := r.Verdict.String()
	if len(r.Cases) > 0 {
		s += fmt.Sprintf(": %d cases", len(r.Cases))
	}
	if r.Server != "" {
		s += " on " + r.Server
	}
	if r.Verdict == Sound && r.Resolution > 0 {
		s += ", resolved to " + Lifetime(r.Resolution).roundUp(time.Millisecond).String()
	}
	return s
}
