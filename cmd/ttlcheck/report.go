package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ttlcheck/ttlcheck/internal/text"
	"github.com/ttlcheck/ttlcheck/props"
)

func reportText(r props.Report) string {
	return r.Text(cmp.Or(r.Seen.Flags(), "(no contract flags)"), fmt.Sprintf("-seed %d", r.Seed))
}

// tableRows is how many of the simplest TTLs a table shows beside the findings.
const tableRows = 11

// shown returns the cases for a table: the findings, then the simplest others.
func shown(r props.Report) []props.Case {
	var cases []props.Case
	for _, f := range slices.Concat(r.Faults, r.Differences) {
		cases = append(cases, f.Case)
	}
	limit := len(cases) + tableRows
	for _, k := range r.Cases {
		if len(cases) == limit {
			break
		}
		if !slices.ContainsFunc(cases, func(other props.Case) bool { return other.TTL == k.TTL }) {
			cases = append(cases, k)
		}
	}
	return cases
}

func judgement(r props.Report, k props.Case) string {
	declared, _ := r.Contract.Judge(k)
	seen, _ := r.Seen.Judge(k)
	switch {
	case declared && seen:
		return "fault"
	case declared:
		return "policy differs"
	case k.Doubt != "":
		return "could not tell"
	}
	return "ok"
}

func reportMarkdown(r props.Report) string {
	var b strings.Builder
	fmt.Fprintf(&b, "### ttlcheck: %v\n\n", r.Verdict)
	if len(r.Cases) > 0 {
		b.WriteString(text.Row("TTL", "Sent", "Outcome", "PTTL") + text.Row("---", "---", "---", "---"))
		for _, k := range shown(r) {
			sent, outcome := k.Sent, judgement(r, k)
			if k.Key == "" && k.State <= props.NotInteger {
				sent = k.String() // a conversion's count is what a store would be sent
			} else {
				outcome += ": " + text.Code(k.String())
			}
			b.WriteString(text.Row(text.Code(k.Input()), text.Code(sent), outcome, k.PTTL))
		}
		b.WriteString("\n")
	}
	return b.String() + text.Block(reportText(r))
}

type findingJSON struct {
	Kind        string `json:"kind"`
	Rule        string `json:"rule"`
	TTL         string `json:"ttl"`
	Nanoseconds int64  `json:"nanoseconds,string"` // a JSON number would be rounded
	Got         string `json:"got"`
	Want        string `json:"want"`
	Consequence string `json:"consequence"`
	Sent        string `json:"sent,omitempty"`
	PTTL        string `json:"pttl,omitempty"`
	Message     string `json:"message"`
}

func reportJSON(r props.Report) any {
	findings := func(findings []props.Finding) []findingJSON {
		list := []findingJSON{}
		for _, f := range findings {
			list = append(list, findingJSON{
				f.Kind.String(), f.Rule, f.Input(), int64(f.TTL), f.Outcome.String(), f.Want, f.Consequence, f.Sent, f.PTTL, f.String(),
			})
		}
		return list
	}
	return struct {
		Verdict     string        `json:"verdict"`
		Server      string        `json:"server,omitempty"`
		Contract    string        `json:"contract"`
		Seen        string        `json:"seen"`
		Cases       int           `json:"cases"`
		Seed        uint64        `json:"seed,string"`
		Resolution  string        `json:"resolution"`
		Faults      []findingJSON `json:"faults"`
		Differences []findingJSON `json:"differences"`
		Doubts      []string      `json:"doubts"`
		Unchecked   []string      `json:"unchecked"`
	}{
		r.Verdict.String(), r.Server, r.Contract.Flags(), r.Seen.Flags(), len(r.Cases), r.Seed, r.Resolution.String(),
		findings(r.Faults), findings(r.Differences), append([]string{}, r.Doubts...), append([]string{}, r.Unchecked...),
	}
}
