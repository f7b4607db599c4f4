package mutants

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An excuse lets the survivors of one rule on one line pass:
//
//	//ttlcheck:excuse conditionals-boundary: at 0 both branches return 1
//
// It stands at the end of that line, or alone above it.
type excuse struct {
	remark // where it is, and the reason
	rule   string
	line   int
}

var (
	directive   = regexp.MustCompile(`(?is)^/[/*] ?ttlcheck:\s*(\w+)(.*?)(\*/)?$`)
	excuseWords = regexp.MustCompile(`(?s)^\s+([\w-]+)[\s:,–—-]*(.*)$`)
)

// parseExcuse returns an empty rule for a comment that is not meant for ttlcheck.
func parseExcuse(comment string) (rule, reason string, err error) {
	const form = "want //ttlcheck:excuse <rule>: <reason>"
	found := directive.FindStringSubmatch(comment)
	if found == nil {
		return "", "", nil
	}
	words := excuseWords.FindStringSubmatch(found[2])
	if !strings.EqualFold(found[1], "excuse") || words == nil {
		if strings.Contains(comment, "ttlcheck: ") && !strings.EqualFold(found[1], "excuse") {
			return "", "", nil // prose
		}
		return "", "", errors.New(form)
	}
	rule, reason = ruleName(words[1]), strings.TrimSpace(words[2])
	if operators[rule] == nil && !slices.ContainsFunc(rules, func(r ttlRule) bool { return r.name == rule }) {
		return "", "", fmt.Errorf("there is no rule %q: %s", words[1], form)
	}
	if reason == "" {
		return "", "", errors.New("the excuse gives no reason: " + form)
	}
	return rule, reason, nil
}

func findExcuses(files []*file, where func(*file, int) string) ([]excuse, error) {
	var excuses []excuse
	for _, f := range files {
		for _, group := range f.syntax.Comments {
			line := f.position(f.offset(group.End())).Line + 1
			for _, comment := range group.List {
				at := f.offset(comment.Pos())
				rule, reason, err := parseExcuse(comment.Text)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", where(f, at), err)
				}
				if rule == "" {
					continue
				}
				e, start := excuse{remark{f, at, reason}, rule, line}, f.position(at)
				if strings.TrimSpace(f.source[at-start.Column+1:at]) != "" {
					e.line = start.Line
				}
				excuses = append(excuses, e)
			}
		}
	}
	return excuses, nil
}

// applyExcuses returns the excuses that no longer apply. One for an operator in
// a function that this run left alone is for a run with -all to judge.
func applyExcuses(excuses []excuse, mutants []*mutant, leftAlone []*function) (stale []remark) {
	for _, e := range excuses {
		applies := operators[e.rule] != nil && slices.ContainsFunc(leftAlone, func(fn *function) bool {
			return fn.file == e.file && fn.spans(e.line)
		})
		why := "no such mutant is on its line"
		for _, m := range mutants {
			if m.fn.file != e.file || m.rule != e.rule || e.file.position(m.at).Line != e.line {
				continue
			}
			why = "its mutant is " + m.status.String()
			if m.status.missed() {
				m.status, m.advice, applies = excused, e.text, true
			}
		}
		if !applies {
			stale = append(stale, remark{e.file, e.at, fmt.Sprintf("the excuse for %s no longer applies: %s", e.rule, why)})
		}
	}
	return stale
}
