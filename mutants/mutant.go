package mutants

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// A status is what became of a mutant.
type status int

// In the order in which they are reported.
const (
	survived status = iota
	untested        // no test package depends on it
	flaky           // the tests failed and then passed
	timedOut
	excused
	killed
	notViable
)

func (s status) String() string {
	return [...]string{"SURVIVED", "NO TESTS", "FLAKY", "TIMED OUT", "EXCUSED", "KILLED", "NOT VIABLE"}[s]
}

func (s status) missed() bool    { return s == survived || s == untested }
func (s status) failsGate() bool { return s.missed() || s == flaky }
func (s status) caught() bool    { return s == killed || s == timedOut }

// A mutant is one change to the source, and its verdict.
type mutant struct {
	change
	id       int // from 1, in source order
	fn       *function
	rule     string
	operator bool // gremlins found it
	at       int  // the offset that reports point to

	body  *ast.BlockStmt // what is copied to weave it; nil if it cannot be woven
	woven bool
	own   *build // if it is not woven, its build between the two rounds

	status  status
	settled bool     // status can be trusted
	suite   *suite   // where it failed or timed out
	killers []string // the tests that failed there
	advice  string   // what to add, or why it is excused
}

func (m *mutant) original() string    { return m.fn.source[m.start:m.end] }
func (m *mutant) replacement() string { return apply(m.fn.source, m.start, m.end, m.edits) }

// A remark is something to tell the user about a place in the source.
type remark struct {
	file *file
	at   int
	text string
}

// ttlMutants applies the rules to each conversion, and returns those whose
// rounding no rule understood.
func ttlMutants(functions []*function) (mutants []*mutant, unknown []remark) {
	for _, fn := range functions {
		if !fn.converts {
			continue
		}
		understood := len(fn.scales) == 0 && !fn.looksLikeConversion() || fn.delegates()
		for _, r := range rules {
			for _, c := range r.find(fn) {
				understood = understood || r.rounds
				if !fn.cgo {
					mutants = append(mutants, &mutant{change: c, fn: fn, rule: r.name, at: c.start, advice: r.hint, body: fn.bodyAround(c)})
				}
			}
		}
		if fn.cgo {
			unknown = append(unknown, remark{fn.file, fn.offset(fn.decl.Pos()), fn.name + " is in a cgo file, which is not mutated"})
		} else if !understood {
			unknown = append(unknown, remark{fn.file, fn.offset(fn.decl.Pos()), fn.name + " converts a duration, but no rule knows how it rounds"})
		}
	}
	return mutants, unknown
}

// bodyAround returns the body of the innermost function or closure that holds all of c, or nil.
func (fn *function) bodyAround(c change) (body *ast.BlockStmt) {
	for block := range all[*ast.BlockStmt](fn) {
		if _, own := fn.enclosing(block); own == block && fn.offset(block.Pos()) <= c.start && c.end <= fn.offset(block.End()) {
			body = block
		}
	}
	return body
}

// number puts mutants in source order and gives them their ids.
func number(mutants []*mutant) {
	slices.SortStableFunc(mutants, func(a, b *mutant) int { return cmp.Or(strings.Compare(a.fn.path, b.fn.path), a.at-b.at) })
	for i, m := range mutants {
		m.id = i + 1
	}
}

// require fails unless each core rule yields a mutant in the named function or in one that it calls.
func require(name string, functions []*function, mutants []*mutant) error {
	var reached []*function
	for _, fn := range functions {
		if name == fn.name || name == fn.pkg.Name+"."+fn.name {
			reached = append(reached, fn.reach()...)
		}
	}
	if reached == nil {
		return fmt.Errorf("the required function %s is not in the packages", name)
	}
	missing := slices.DeleteFunc(slices.Clone(coreRules), func(rule string) bool {
		return slices.ContainsFunc(mutants, func(m *mutant) bool {
			return m.rule == rule && slices.Contains(reached, m.fn)
		})
	})
	if len(missing) > 0 {
		return fmt.Errorf("%s can no longer be derived from %s: its ceiling or its floor is gone, or is written in a way that no rule knows",
			strings.Join(missing, ", "), name)
	}
	return nil
}
