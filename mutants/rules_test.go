package mutants

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// source returns a module with the declarations, and no operator mutants or tests.
func source(declarations string) string {
	return "-- .gremlins.yaml --\n" + settings(nil, 1, false) + "-- ttl.go --\npackage ttl\n\n" +
		"import (\"math\"; \"time\")\n\nvar _, _ = math.Pi, time.Now\n\n" + declarations + "\n"
}

// examples returns a function F0, F1 and so on for the example of each rule.
func examples() string {
	var b strings.Builder
	for i, r := range rules {
		fmt.Fprintf(&b, "func F%d(d time.Duration) int64 { %s }\n", i, r.before)
	}
	return source(b.String())
}

func TestEachRuleTurnsItsBeforeIntoItsAfter(t *testing.T) {
	t.Parallel()
	p := planFor(t, Options{Dir: module(t, examples())})
	manual, err := os.ReadFile("../docs/mutation.md")
	if err != nil {
		t.Fatal(err)
	}
	for i, r := range rules {
		if row := fmt.Sprintf("| `%s` | `%s` | `%s` |", r.name, r.before, r.after); !strings.Contains(string(manual), row) {
			t.Errorf("the manual lacks the row %s", row)
		}
		var got []string
		for _, m := range p.mutants {
			if m.rule == r.name && m.fn.name == fmt.Sprint("F", i) {
				got = append(got, apply(m.fn.source, m.fn.offset(m.body.Lbrace)+2, m.fn.offset(m.body.Rbrace)-1, m.edits))
			}
		}
		if !slices.Equal(got, []string{r.after}) {
			t.Errorf("%s gives %q, want %q", r.name, got, r.after)
		}
	}
}

func TestTheSuggestedInputKillsTheSurvivor(t *testing.T) {
	t.Parallel()
	suggestion := regexp.MustCompile(`^no test tells (F\d+)\((.+)\) = (-?\d+) from -?\d+$`)
	tests := "-- ttl_test.go --\npackage ttl\nimport \"testing\"\nfunc TestNothing(*testing.T) {}\n"
	for _, m := range mutate(t, Options{Dir: module(t, examples()+tests)}).mutants {
		words := suggestion.FindStringSubmatch(m.advice)
		if m.status != survived || words == nil {
			t.Fatalf("%s in %s is %v: %s", m.rule, m.fn.name, m.status, m.advice)
		}
		ttl, err := time.ParseDuration(words[2])
		if err != nil || ttl%(100*time.Millisecond) != 0 {
			t.Errorf("%s: %s is no round figure", m.rule, words[2])
		}
		tests += fmt.Sprintf("func Test%d(t *testing.T) { if %s(%d) != %s { t.Fail() } }\n", m.id, words[1], ttl, words[3])
	}
	for _, m := range mutate(t, Options{Dir: module(t, examples()+tests), EveryKiller: true}).mutants {
		if !slices.Contains(m.killers, fmt.Sprint("Test", m.id)) {
			t.Errorf("the test suggested for %s in %s does not kill it", m.rule, m.fn.name)
		}
	}
}

func TestEverySpelling(t *testing.T) {
	t.Parallel()
	for run, want := range map[string]status{"Weak": survived, "Strong": killed} {
		r := mutate(t, Options{Dir: "testdata/spellings", Run: run})
		for _, fn := range r.mutants[0].fn.flow.functions {
			for _, rule := range []string{"ceil-to-round", "drop-floor"} {
				statuses := statusesIn(r, rule, fn.reach())
				if fn.obj.Exported() && (len(statuses) == 0 || slices.ContainsFunc(statuses, func(s status) bool { return s != want })) {
					t.Errorf("%s table: %s in %s is %v, want %v", run, rule, fn.name, statuses, want)
				}
			}
		}
		if len(r.unknown) > 0 || slices.ContainsFunc(r.mutants, func(m *mutant) bool { return m.status == notViable && !m.operator }) {
			t.Errorf("a spelling is not understood, or gives a mutant that does not compile:\n%s", r.Text(false))
		}
	}
}

func statusesIn(r *Result, rule string, functions []*function) (statuses []status) {
	for _, m := range r.mutants {
		if m.rule == rule && slices.Contains(functions, m.fn) {
			statuses = append(statuses, m.status)
		}
	}
	return statuses
}

func TestWhatIsDerived(t *testing.T) {
	t.Parallel()
	const signature = "(d time.Duration) int64 "
	rows := []struct{ declaration, want string }{
		{"(a, b int) int { return max(1, (a+b-1)/b) }", ""},
		{"(x float64) int { return int(math.Ceil(x)) }", ""},
		{"(d time.Duration) time.Duration { return max(d/2, time.Second) }", ""},
		{"(d time.Duration) { log.Println(d.Seconds()) }", ""},
		{signature + "{ n := int64(0); for ; d > 0; d -= time.Second { n++ }; return n }", "?"},
		{signature + "{ up := math.Ceil; return int64(up(d.Seconds())) }", "wrong-unit ?"},
		{signature + "{ return int64((d + time.Second/2) / time.Second) }", "wrong-unit ?"},
		{signature + "{ return d.Milliseconds() }", "wrong-unit trunc-to-ceil"},
		{signature + "{ return int64(math.Floor(d.Seconds())) }", "trunc-to-ceil wrong-unit"},
		{signature + "{ return int64(math.Round(d.Seconds())) }", "round-to-trunc wrong-unit"},
		{signature + "{ if d > time.Hour { d = time.Hour }; return int64(d.Seconds()) }", "drop-cap wrong-unit trunc-to-ceil"},
		{signature + "{ if d > 0 && d < time.Second { return 1 }; return int64(d / time.Second) }", "drop-floor wrong-unit trunc-to-ceil"},
		{signature + "{ if d < 0 { return 0 }; return int64(d / time.Second) }", "drop-floor wrong-unit trunc-to-ceil"},
		{"(now time.Time, d time.Duration) int64 { return now.Add(d).Unix() }", "wrong-unit trunc-to-ceil"},
		{"(now time.Time, d time.Duration) int64 { return now.Add(d).Add(time.Second - 1).Unix() }",
			"wrong-unit ceil-to-round ceil-to-trunc always-add-one"},
		{"(now time.Time, d time.Duration) time.Time { e := now.Add(d); w := e.Truncate(time.Second); " +
			"if w.Before(e) { return w.Add(time.Second) }; return w }", "ceil-to-round ceil-to-trunc always-add-one"},
		{"(send func(...any), at time.Time) { send(`setex`, int(math.Ceil(time.Until(at).Seconds()))) }",
			"ceil-to-round ceil-to-trunc always-add-one wrong-unit"},
	}
	var declarations strings.Builder
	for i, row := range rows {
		fmt.Fprintf(&declarations, "func F%d%s\n", i, row.declaration)
	}
	p := planFor(t, Options{Dir: module(t, strings.Replace(source(declarations.String()), `"math";`, `"log"; "math";`, 1))})
	for i, row := range rows {
		name := fmt.Sprint("F", i)
		var got []string
		for _, m := range p.mutants {
			if m.fn.name == name {
				got = append(got, m.rule)
			}
		}
		if slices.ContainsFunc(p.unknown, func(r remark) bool { return strings.HasPrefix(r.text, name+" ") }) {
			got = append(got, "?")
		}
		if got := strings.Join(got, " "); got != row.want {
			t.Errorf("func%s\ngives %q, want %q", row.declaration, got, row.want)
		}
	}
}

func TestOnlyPureFunctionsAreCalled(t *testing.T) {
	t.Parallel()
	const rest = "; return int64(d / time.Second) }\n"
	p := planFor(t, Options{Dir: module(t, source(`
		var (calls int; hook = func() {}; events chan int; seen = map[int]bool{})
		type loud struct{}
		func (loud) String() string { calls++; return "" }
		func count() { calls++ }
		type Lifetime time.Duration
		type Entry struct{ TTL, Other time.Duration }

		func (l Lifetime) Method() int64 { d := time.Duration(l)`+rest+`
		func (e *Entry) Field() int64 { d := e.TTL`+rest+`
		func Local(d time.Duration) int64 { n := 0; n++; for range 3 { n += 2 }; _ = func() {}`+rest+`
		func Unit(unit, d time.Duration) int64 { return int64(d / unit) }
		func Generic[N ~int | ~int64](d time.Duration) N { return N(d / time.Second) }
		func Deadline(now time.Time, d time.Duration) int64 { return now.Add(d).Unix() }

		func Global(d time.Duration) int64 { calls = 1`+rest+`
		func Indirect(d time.Duration) int64 { count()`+rest+`
		func Hook(d time.Duration) int64 { hook()`+rest+`
		func Clock(d time.Duration) int64 { time.Sleep(d)`+rest+`
		func Send(d time.Duration) int64 { events <- 1`+rest+`
		func Receive(d time.Duration) int64 { <-events`+rest+`
		func Drain(d time.Duration) int64 { for range events {}`+rest+`
		func Go(d time.Duration) int64 { go func() {}()`+rest+`
		func Map(d time.Duration) int64 { seen[1] = true`+rest+`
		func Pointer(d time.Duration) int64 { p := &calls; *p = 1`+rest+`
		func Print(d time.Duration) int64 { println(d)`+rest+`
		func Panic(d time.Duration) int64 { if d == 7 { panic(loud{}) }`+rest+`
		func Swapped(d time.Duration) int64 { f := func() {}; f = hook; f()`+rest))})
	got := mapped(p.entries, func(e *entry) string { return strings.Replace(e.shown, input, "ttl", 1) })
	want := []string{
		"Lifetime(ttl).Method()", "Entry{TTL: ttl}.Field()", "Local(ttl)", "Generic[int64](ttl)",
		"Unit(1s, ttl)", "Deadline(time.Unix(1700000000, 0), ttl)",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
