package mutants

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/go/packages"

	"github.com/ttlcheck/ttlcheck/props"
)

// scripted returns a trial of two suites whose runs follow a script. Each step
// reads "which=result". Which is the limit, short or long, with "again" for a
// rerun of the killers and "control" for the same without the mutant. The result
// is pass, stop, crash, error or the test that fails.
func scripted(t *testing.T, script string, isolated bool) (*trial, *mutant) {
	steps := strings.Fields(script)
	t.Cleanup(func() {
		if len(steps) > 0 {
			t.Errorf("%s: never ran %s", script, steps)
		}
	})
	tr := &trial{builder: &builder{}, passesAlone: map[string]bool{}}
	for _, path := range []string{"a", "b"} {
		tr.suites = append(tr.suites, &suite{path: path, links: map[string]bool{"a": true}, isolated: isolated, took: time.Second})
	}
	tr.run = func(_ context.Context, _ *build, _ *suite, id int, limit time.Duration, args ...string) (*run, error) {
		which := map[time.Duration]string{4300 * time.Millisecond: "short", 15 * time.Second: "long"}[limit]
		if len(args) == 1 {
			which = map[bool]string{true: "control", false: "again"}[id == controlID]
		}
		if len(steps) == 0 || !strings.HasPrefix(steps[0], which+"=") {
			t.Fatalf("%s: ran %q with %s left", script, which, steps)
		}
		result := strings.TrimPrefix(steps[0], which+"=")
		steps = steps[1:]
		r := &run{passed: result == "pass", stopped: result == "stop"}
		if strings.HasPrefix(result, "Test") {
			r.output.failed = []string{result}
		} else if result == "error" {
			return nil, errors.New("error")
		}
		return r, nil
	}
	return tr, &mutant{id: 1, fn: &function{file: &file{pkg: &packages.Package{PkgPath: "a"}}}}
}

func TestVerdictOnAMutant(t *testing.T) {
	for _, row := range []struct {
		isolated     bool
		script, want string
	}{
		{true, "short=pass short=pass", "SURVIVED []"},
		{true, "short=TestA", "KILLED [TestA]"},
		{true, "short=pass short=crash", "KILLED []"},
		{true, "short=stop long=stop", "TIMED OUT []"},
		{true, "short=stop long=pass long=pass", "SURVIVED []"},
		{true, "short=stop long=TestA control=pass again=TestA", "KILLED [TestA]"},

		// Tests that may share a port or a file must say it again, alone.
		{false, "short=TestA control=pass again=TestA", "KILLED [TestA]"},
		{false, "short=crash control=pass again=crash", "KILLED []"},
		{false, "short=pass short=pass short=pass short=pass", "SURVIVED []"},
		{false, "short=TestA control=pass again=pass short=pass short=pass", "SURVIVED []"},
		{false, "short=crash control=pass again=stop short=pass short=pass", "SURVIVED []"},
		{false, "short=crash control=pass again=pass short=pass short=pass", "SURVIVED []"},
		{false, "short=TestA control=pass again=TestB short=TestB control=pass again=TestB", "KILLED [TestB]"},
		{false, "short=pass short=pass short=stop long=pass long=pass", "SURVIVED []"},
		{false, "short=TestA control=pass again=pass short=TestA again=pass long=pass long=pass", "FLAKY [TestA]"},

		// A test that cannot pass by itself proves nothing by failing by itself.
		{false, "short=TestA control=TestA short=TestA long=TestA", "KILLED [TestA]"},

		{false, "short=error", "error"},
		{false, "short=TestA control=error", "error"},
		{false, "short=TestA control=pass again=error", "error"},
		{true, "short=stop long=TestA control=error", "error"},
	} {
		tr, m := scripted(t, row.script, row.isolated)
		err := tr.inCompany(t.Context(), m, nil)
		if err == nil && !m.settled {
			err = tr.byItself(t.Context(), m, nil)
		}
		got := fmt.Sprint(m.status, m.killers)
		if err != nil {
			got = err.Error()
		}
		if got != row.want {
			t.Errorf("%s: got %s, want %s", row.script, got, row.want)
		}
	}
}

func TestVerdictOnTheControl(t *testing.T) {
	for script, want := range map[string]string{
		"short=pass short=pass":           "<nil>",
		"short=TestA long=pass long=pass": "<nil>",
		"short=TestA long=TestA":          "the control, which changes nothing, died",
		"short=stop long=stop":            "the control, which changes nothing, died",
		"short=stop long=error":           "error",
	} {
		tr, m := scripted(t, script, true)
		m.id = controlID
		err := tr.inCompany(t.Context(), m, nil)
		if !m.settled {
			err = tr.byItself(t.Context(), m, nil)
		}
		if !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", script, err, want)
		}
	}
}

func TestVerdictsNeverRestOnTooShortALimit(t *testing.T) {
	tr, s := &trial{builder: &builder{options: Options{Timeout: time.Millisecond}}}, &suite{took: time.Second}
	if short, generous := tr.shortLimit(s), tr.generousLimit(s); short != 3*time.Second || generous != short {
		t.Errorf("got %v and %v, want 3s", short, generous)
	}
}

func TestVerdictOnTheRun(t *testing.T) {
	for want, rows := range map[props.Verdict][][]status{
		props.Sound:   {{killed, timedOut, excused, notViable}},
		props.Faulty:  {{killed, survived}, {untested}, {survived, flaky}, {survived, untested}},
		props.Unknown: {{killed, flaky}},
	} {
		for _, statuses := range rows {
			r := Result{mutants: mapped(statuses, func(s status) *mutant { return &mutant{status: s} })}
			if r.Verdict() != want {
				t.Errorf("%v: got %v, want %v", statuses, r.Verdict(), want)
			}
			if r.stale = []remark{{}}; r.Verdict() != props.Faulty {
				t.Errorf("%v and a stale excuse: got %v", statuses, r.Verdict())
			}
		}
	}
}

func TestVerdictsMustBeThoseThatGremlinsRecorded(t *testing.T) {
	mutants := []*mutant{{status: survived}, {status: timedOut}, {status: notViable}}
	tested := map[int]bool{0: true, 1: true, 2: true}
	var records []record
	for i, status := range []string{"LIVED", "KILLED", "NOT VIABLE"} {
		records = append(records, record{place: place{"s00000/switches.go", 3 + i, 26}, status: status})
	}
	if err := agree(mutants, records, tested); err != nil {
		t.Error(err)
	}
	if agree(mutants, records[1:], tested) == nil || agree(mutants, records, map[int]bool{1: true, 2: true}) == nil {
		t.Error("a mutant that gremlins skipped, or that was never tested, passes")
	}
	if slices.Reverse(mutants); agree(mutants, records, tested) == nil {
		t.Error("another mutant's record passes")
	}
}
