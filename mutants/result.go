package mutants

import (
	"cmp"
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ttlcheck/ttlcheck/internal/text"
)

// A Result is the verdict on every mutant. All the reports are drawn from it.
type Result struct {
	dir     string
	mutants []*mutant
	suites  []*suite
	unknown []remark // conversions that no rule understood
	stale   []remark // excuses that no longer apply
}

// ranked returns the mutants with the survivors first, and TTL mutants before operators.
func (r *Result) ranked() []*mutant {
	rank := func(m *mutant) int {
		if m.operator {
			return 2*int(m.status) + 1
		}
		return 2 * int(m.status)
	}
	return slices.SortedStableFunc(slices.Values(r.mutants), func(a, b *mutant) int { return rank(a) - rank(b) })
}

func relative(path, to string) string {
	if short, err := filepath.Rel(to, path); err == nil {
		path = short
	}
	return filepath.ToSlash(path)
}

func (r *Result) where(f *file, offset int) string {
	at := f.location(offset)
	return fmt.Sprintf("%s:%d:%d", relative(at.Filename, r.dir), at.Line, at.Column)
}

// location is where the reader finds offset: for cgo's rewriting, in the file that it came from.
func (f *file) location(offset int) token.Position {
	return f.lines.PositionFor(f.lines.Pos(offset), f.cgo)
}

func (r *Result) remarks(remarks []remark) (lines string) {
	for _, remark := range remarks {
		lines += fmt.Sprintf("\n%s: %s", r.where(remark.file, remark.at), remark.text)
	}
	return lines
}

// summary describes the change in at most width characters a side.
func (m *mutant) summary(width int) string {
	if m.gist == unnormalised { // two changes, and all the code between them
		return m.gist
	}
	after := cmp.Or(m.gist, m.replacement())
	if len(after) > width {
		after = strings.Replace(after, m.original(), "…", 1)
	}
	return text.Line(m.original(), width) + " → " + text.Line(after, width)
}

// testNames returns the tests that caught m, with their package where there are several.
func (r *Result) testNames(m *mutant) []string {
	names := slices.Clone(m.killers)
	if m.status == killed && len(names) == 0 {
		names = []string{"(crash)"}
	}
	for i, name := range names {
		names[i] = r.testName(m.suite, name)
	}
	return names
}

func (r *Result) testName(s *suite, name string) string {
	if dir := relative(s.dir, r.dir); len(r.suites) > 1 && dir != "." {
		return dir + "." + name
	}
	return name
}

// summary returns the last line of the report.
func (r *Result) summary() string {
	var counts []string
	for _, s := range []status{killed, timedOut, survived, untested, flaky, excused, notViable} {
		if n := r.count(s); n > 0 || s == survived {
			counts = append(counts, fmt.Sprintf("%d %s", n, strings.ToLower(s.String())))
		}
	}
	if len(r.stale) > 0 {
		counts = append(counts, fmt.Sprintf("%d stale excuses", len(r.stale)))
	}
	summary := fmt.Sprintf("%v: %d mutants: %s; the control lived", r.Verdict(), len(r.mutants), strings.Join(counts, ", "))
	if len(r.unknown) > 0 {
		summary += fmt.Sprintf("; conversions not understood: %d", len(r.unknown))
	}
	return summary
}

// Text returns the report for a terminal. Unless verbose, it only counts the
// operator mutants that were killed or do not compile.
func (r *Result) Text(verbose bool) string {
	var b, rows strings.Builder
	for _, m := range r.ranked() {
		switch {
		case m.status.failsGate():
			fmt.Fprintf(&b, "%s: %v %s in %s\n    %s\n    %s\n", r.where(m.fn.file, m.at), m.status, m.rule, m.fn.name, m.summary(100), m.advice)
		case verbose || !m.operator || m.status < killed:
			by := text.Line(strings.Join(r.testNames(m), ", "), 60)
			if m.status == excused {
				by = text.Line(m.advice, 60)
			}
			fmt.Fprintf(&rows, "%s\t%s\t%s\t%v\t%s\n", m.rule, r.where(m.fn.file, m.at), m.summary(36), m.status, by)
		}
	}
	sections := []string{b.String(), r.remarks(r.stale)}
	if rows.Len() > 0 {
		var table strings.Builder
		w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
		_, _ = fmt.Fprint(w, "mutant\tplace\tchange\tverdict\tby\n", rows.String()) // a Builder cannot fail
		_ = w.Flush()
		sections = append(sections, table.String())
	}
	if len(r.unknown) > 0 {
		sections = append(sections, "Not understood:"+r.remarks(r.unknown))
	}
	sections = slices.DeleteFunc(mapped(append(sections, r.summary()), strings.TrimSpace), func(s string) bool { return s == "" })
	return text.Plain(strings.Join(sections, "\n\n") + "\n")
}

// Markdown returns the table "mutation | tests that fail" for a pull request.
func (r *Result) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "### ttlcheck mutate\n\n%s\n\n%s%s", r.summary(), text.Row("mutation", "tests that fail"), text.Row("---", "---"))
	for _, m := range r.ranked() {
		var tests string
		switch m.status {
		case notViable:
			continue
		case killed:
			tests = strings.Join(mapped(r.testNames(m), text.Code), ", ")
		case timedOut:
			tests = "timed out twice"
		case excused:
			tests = "none, excused: " + text.Code(m.advice)
		case flaky:
			tests = "**could not tell**: " + text.Code(m.advice)
		default:
			tests = "**none**: " + text.Code(m.advice)
		}
		b.WriteString(text.Row(fmt.Sprintf("%s at %s: %s", m.rule, text.Code(r.where(m.fn.file, m.at)), text.Code(m.summary(100))), tests))
	}
	if remarks := r.remarks(slices.Concat(r.stale, r.unknown)); remarks != "" {
		b.WriteString("\n" + text.Block(remarks[1:]))
	}
	return b.String()
}

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations returns the commands that mark the survivors in GitHub Actions,
// which takes paths from the root of its workspace.
func (r *Result) Annotations(workspace string) string {
	var b strings.Builder
	annotate := func(level, title string, remark remark) {
		at := remark.file.location(remark.at)
		fmt.Fprintf(&b, "::%s file=%s,line=%d,col=%d,title=%s::%s\n", level,
			escapeProperty.Replace(relative(at.Filename, cmp.Or(workspace, r.dir))), at.Line, at.Column,
			escapeProperty.Replace(title), escapeMessage.Replace(text.Plain(remark.text)))
	}
	for _, m := range r.ranked() {
		if m.status.failsGate() {
			annotate("error", fmt.Sprintf("%v %s", m.status, m.rule), remark{m.fn.file, m.at, m.summary(100) + "\n" + m.advice})
		}
	}
	for _, remark := range r.stale {
		annotate("error", "stale excuse", remark)
	}
	for _, remark := range r.unknown {
		annotate("warning", "not understood", remark)
	}
	return b.String()
}
