package mutants

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestWeavingChangesNoVerdict(t *testing.T) {
	t.Parallel()
	o := Options{Dir: "testdata/shapes", All: true, EveryKiller: true}
	fast := mutate(t, o)
	o.separately = true
	if got, want := fast.Text(true), mutate(t, o).Text(true); got != want {
		t.Errorf("woven:\n%s\nbuilt one by one:\n%s", got, want)
	}
	for _, m := range fast.mutants {
		if m.woven == (m.fn.name == "dozen" || m.status == notViable) {
			t.Errorf("%s in %s: woven is %v", m.rule, m.fn.name, m.woven)
		}
	}
	if fast.count(killed) < 10 || fast.count(survived) < 2 || fast.count(notViable) != 1 {
		t.Errorf("the fixture should show each verdict: %s", fast.summary())
	}

	stock := stockGremlins(t, o.Dir)
	for _, m := range fast.mutants {
		at := m.fn.position(m.at)
		key := record{place: place{"shapes.go", at.Line, at.Column}, mutator: m.rule}
		want := recorded[exitCode(m.status)]
		switch { // where stock gremlins is wrong
		case m.fn.name == "dozen":
			want = "NOT COVERED"
		case m.status == notViable:
			want = "KILLED"
		}
		if m.operator && stock[key] != want {
			t.Errorf("%s at %v: stock gremlins says %q, want %s", m.rule, at, stock[key], want)
		}
		delete(stock, key)
	}
	if len(stock) > 0 {
		t.Errorf("only stock gremlins found %v", stock)
	}
}

// stockGremlins returns what the gremlins in go.mod says of each mutant in dir.
func stockGremlins(t *testing.T, dir string) map[record]string {
	t.Helper()
	work := module(t, "-- settings.yaml --\n"+settings(slices.Collect(maps.Keys(operators)), 2, false))
	report := filepath.Join(work, "report.json")
	program, err := exec.CommandContext(t.Context(), "go", "tool", "-n", "gremlins").Output()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), strings.TrimSpace(string(program)), "unleash",
		"--config", filepath.Join(work, "settings.yaml"), "--timeout-coefficient=1000", "--output", report)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GOFLAGS=-count=1 -vet=off -buildvcs=false")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	records, err := readRecords(report)
	if err != nil {
		t.Fatal(err)
	}
	statuses := map[record]string{}
	for _, r := range records {
		statuses[record{place: r.place, mutator: ruleName(r.mutator)}] = r.status
	}
	return statuses
}
