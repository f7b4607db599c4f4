package mutants

import (
	"fmt"
	"strings"
	"testing"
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
