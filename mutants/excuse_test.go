package mutants

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var excuses = map[string]string{
	"//ttlcheck:excuse drop-floor: never negative":     "drop-floor, never negative, <nil>",
	"// ttlcheck:excuse DROP_FLOOR - never negative\r": "drop-floor, never negative, <nil>",
	"/* ttlcheck: excuse invert-logical same */":       "invert-logical, same, <nil>",
	"// ttlcheck: a remark for people":                 ", , <nil>",
	"// see ttlcheck:excuse":                           ", , <nil>",
	"//ttlcheck:excuse":                                ", , want //ttlcheck:excuse <rule>: <reason>",
	"//ttlcheck:ignore drop-floor: why":                ", , want //ttlcheck:excuse <rule>: <reason>",
	"//ttlcheck:excuse drop-floor:":                    ", , the excuse gives no reason: want //ttlcheck:excuse <rule>: <reason>",
	"//ttlcheck:excuse it is fine":                     `, , there is no rule "it": want //ttlcheck:excuse <rule>: <reason>`,
}

func TestParseExcuse(t *testing.T) {
	for comment, want := range excuses {
		rule, reason, err := parseExcuse(comment)
		if got := fmt.Sprintf("%s, %s, %v", rule, reason, err); got != want {
			t.Errorf("%q\ngives %s\nwant  %s", comment, got, want)
		}
	}
}

func FuzzParseExcuse(f *testing.F) {
	for comment := range excuses {
		f.Add(comment)
	}
	near := rapid.StringMatching(`/[/*] ?ttlcheck: ?(excuse|\w*)\s*(drop-floor|INVERT_LOGICAL|\S*)[:\s-]*.{0,5}(\*/)?`)
	for seed := range 500 {
		f.Add(near.Example(seed))
	}
	f.Fuzz(func(t *testing.T, comment string) {
		rule, reason, err := parseExcuse(comment)
		if rule == "" {
			return
		}
		if err != nil || strings.TrimSpace(reason) == "" || !strings.Contains(comment, reason) {
			t.Fatalf("%q excuses %s for the reason %q, with error %v", comment, rule, reason, err)
		}
		if again, _, _ := parseExcuse("//ttlcheck:excuse " + rule + ": why"); again != rule {
			t.Fatalf("%q names the rule %q, which does not exist", comment, rule)
		}
	})
}

func TestWhereAnExcuseApplies(t *testing.T) {
	t.Parallel()
	p := planFor(t, Options{Dir: module(t, `
-- a.go --
package ttl

import "time"

func A(d time.Duration) int64 {
	//ttlcheck:excuse drop-floor: above
	// A remark between does not matter.
	d = max(d, time.Second)
	d = min(d, time.Hour) //ttlcheck:excuse drop-floor: another rule
	d = min(d, time.Minute) /* unrelated */ //ttlcheck:excuse drop-cap: beside
	return int64(d / time.Second) //ttlcheck:excuse wrong-unit: killed
}

func Add(a, b int) int { return a + b } //ttlcheck:excuse arithmetic-base: for a run with -all
func Sub(a, b int) int { return a - b } //ttlcheck:excuse drop-cap: never
var _ int //ttlcheck:excuse arithmetic-base: nowhere
-- b.go --
package ttl

import "time"

func B(d time.Duration) int64 {


	d = max(d, time.Second)
	return int64(d / time.Second)
}





func Mul(a, b int) int { return a * b }
`)})
	for _, m := range p.mutants {
		m.status = map[string]status{"wrong-unit": killed, "drop-cap": untested}[m.rule]
	}
	got := p.remarks(applyExcuses(p.excuses, p.mutants, p.leftAlone))
	for _, m := range p.mutants {
		if m.status == excused {
			got += fmt.Sprintf("\n%s: %s", p.where(m.fn.file, m.at), m.advice)
		}
	}
	const want = `
a.go:9:24: the excuse for drop-floor no longer applies: no such mutant is on its line
a.go:11:32: the excuse for wrong-unit no longer applies: its mutant is KILLED
a.go:15:41: the excuse for drop-cap no longer applies: no such mutant is on its line
a.go:16:11: the excuse for arithmetic-base no longer applies: no such mutant is on its line
a.go:8:6: above
a.go:10:6: beside`
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
