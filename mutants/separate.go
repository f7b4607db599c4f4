package mutants

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"

	"github.com/ttlcheck/ttlcheck/internal/proc"
	"github.com/ttlcheck/ttlcheck/props"
)

const (
	probeVariable = "TTLCHECK_PROBE"
	probePrefix   = "ttlcheck-probe "
	probeLimit    = 3 * time.Second
	panics        = "a panic"
)

// probeSource, when asked to, prints what one entry returns for each TTL on
// standard input, in place of running the tests.
const probeSource = `package %s

import (
	_ttlcheckFmt "fmt"
	_ttlcheckIO "io"
	_ttlcheckOS "os"
	_ttlcheckStrings "strings"
	_ttlcheckTime "time"
)

func init() {
	failed := func(err error) string {
		if err != nil {
			return "an error"
		}
		return "nil"
	}
	_ = failed
	call := map[string]func(_ttlcheckTime.Duration) string{
%s	}[_ttlcheckOS.Getenv("` + probeVariable + `")]
	if call == nil {
		return
	}
	inputs, _ := _ttlcheckIO.ReadAll(_ttlcheckOS.Stdin)
	var results _ttlcheckStrings.Builder
	for _, input := range _ttlcheckStrings.Fields(string(inputs)) {
		d, _ := _ttlcheckTime.ParseDuration(input)
		results.WriteString("\n` + probePrefix + `" + func() (result string) {
			result = "` + panics + `"
			defer func() { _ = recover() }()
			return call(d)
		}())
	}
	_ttlcheckFmt.Println(results.String())
	_ttlcheckOS.Exit(0)
}
`

// probeFiles returns the files that let a test binary call the entries.
func probeFiles(entries []*entry) overlay {
	calls := map[*packages.Package]string{}
	for _, e := range entries {
		var names, verbs, values []string
		for i := range e.results.Len() {
			name, t := fmt.Sprintf("r%d", i), e.results.At(i).Type()
			names, verbs = append(names, name), append(verbs, verb(t))
			if isError(t) {
				name = "failed(" + name + ")"
			}
			values = append(values, name)
		}
		format := strings.Join(verbs, ", ")
		if len(verbs) > 1 {
			format = "(" + format + ")"
		}
		calls[e.fn.pkg] += fmt.Sprintf("\t\t\"%d\": func(d _ttlcheckTime.Duration) string { %s := %s; return _ttlcheckFmt.Sprintf(%q, %s) },\n",
			e.index, strings.Join(names, ", "), e.code, format, strings.Join(values, ", "))
	}
	files := overlay{}
	for pkg, calls := range calls {
		// Its name sorts last, so that the package's own init functions have run.
		files[filepath.Join(pkg.Dir, "zzzttlcheck.go")] = fmt.Sprintf(probeSource, pkg.Name, calls)
	}
	return files
}

// A separator finds inputs on which a survivor differs from the original.
type separator struct {
	*trial
	entries   []*entry
	originals map[*entry]func() (probing, error)
}

// A probing is how to run an entry, and what the original returns for each input.
type probing struct {
	suite   *suite
	build   *build
	inputs  []time.Duration
	results []string
}

// advise replaces the general hint of each survivor with an input, where it can.
func (t *trial) advise(ctx context.Context, entries []*entry, mutants []*mutant) error {
	s := separator{t, entries, map[*entry]func() (probing, error){}}
	for _, e := range entries {
		s.originals[e] = sync.OnceValues(func() (probing, error) { return s.original(ctx, e) })
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, m := range mutants {
		if m.status.missed() {
			group.Go(func() error { s.advise(ctx, m); return ctx.Err() })
		}
	}
	return group.Wait()
}

// advise leaves the general hint wherever a probe fails, since no verdict depends on it.
func (s separator) advise(ctx context.Context, m *mutant) {
	var tried []string
	for _, e := range s.entries {
		if !slices.Contains(e.fn.reach(), m.fn) {
			continue
		}
		original, err := s.originals[e]()
		if err != nil || !slices.ContainsFunc(original.results, func(result string) bool { return result != panics }) {
			return
		}
		from := original.build
		if !m.woven {
			if from, err = s.buildProbe(ctx, e, m.standalone(), original.suite); err != nil {
				return
			}
			defer from.remove()
		}
		results, err := s.probe(ctx, from, original, e, m.id)
		if err != nil {
			return
		}
		for i, ttl := range original.inputs {
			if results[i] != original.results[i] {
				call := strings.Replace(e.shown, input, props.Case{TTL: ttl}.Input(), 1)
				m.advice = fmt.Sprintf("no test tells %s = %s from %s", call, original.results[i], results[i])
				return
			}
		}
		tried = append(tried, strings.Replace(e.shown, input, "ttl", 1))
	}
	if len(tried) > 0 {
		m.advice = fmt.Sprintf("it may be equivalent: no TTL tried in %s tells it from the original", strings.Join(tried, ", "))
	}
}

func (s separator) original(ctx context.Context, e *entry) (p probing, err error) {
	p = probing{build: s.shared, inputs: inputsFor(e)}
	i := slices.IndexFunc(s.suites, func(s *suite) bool { return s.links[e.fn.pkg.PkgPath] })
	if i >= 0 && len(s.files) > 0 {
		p.suite = s.suites[i]
	} else {
		p.suite = &suite{path: e.fn.pkg.PkgPath, dir: e.fn.pkg.Dir}
		if p.build, err = s.buildProbe(ctx, e, s.files, p.suite); err != nil {
			return p, err
		}
	}
	p.results, err = s.probe(ctx, p.build, p, e, baselineID)
	return p, err
}

// buildProbe adds an empty test file, without which a package that has no tests yields no binary.
func (s separator) buildProbe(ctx context.Context, e *entry, files overlay, target *suite) (*build, error) {
	files = maps.Clone(files)
	maps.Copy(files, s.probes)
	files[filepath.Join(e.fn.pkg.Dir, "zzzttlcheck_test.go")] = "package " + e.fn.pkg.Name + "\n"
	return s.build(ctx, files, []*suite{target})
}

func (s separator) probe(ctx context.Context, from *build, p probing, e *entry, id int) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	cmd, err := s.command(ctx, from, p.suite, id, "-test.run=^$")
	if err != nil {
		return nil, err
	}
	var output strings.Builder
	cmd.Env = append(cmd.Env, fmt.Sprintf("%s=%d", probeVariable, e.index))
	cmd.Stdin, cmd.Stdout = strings.NewReader(strings.Trim(fmt.Sprint(p.inputs), "[]")), &output
	if err := proc.Run(cmd); err != nil {
		return nil, err
	}
	results := strings.Split(strings.TrimSuffix(output.String(), "\n"), "\n"+probePrefix)[1:]
	if len(results) != len(p.inputs) {
		return nil, fmt.Errorf("%d results for %d inputs", len(results), len(p.inputs))
	}
	return results, nil
}

// inputsFor returns the inputs of props and those around the constants that the
// entry uses. A round figure comes before a nanosecond oddity.
func inputsFor(e *entry) []time.Duration {
	seconds, milliseconds := props.Contract{}, props.Contract{Unit: time.Millisecond}
	inputs := slices.Concat(seconds.Edges(), milliseconds.Edges(), []time.Duration{90 * time.Second, 90 * time.Minute})
	for _, fn := range e.fn.reach() {
		for expr := range all[ast.Expr](fn) {
			n, _ := fn.number(expr)
			for _, unit := range []time.Duration{1, time.Millisecond, time.Second, time.Minute, time.Hour} {
				if at := n * float64(unit); at > 1 && at < 9e18 {
					d := time.Duration(n) * unit
					inputs = append(inputs, d, d+time.Second, d-time.Second, d+1, d-1)
				}
			}
		}
	}
	inputs = append(inputs, seconds.Sample(props.Options{Checks: 200, Seed: 1})...)
	oddness := func(d time.Duration) int {
		steps := []time.Duration{100 * time.Millisecond, time.Millisecond, 100 * time.Microsecond, time.Microsecond, 1}
		return slices.IndexFunc(steps, func(step time.Duration) bool { return d%step == 0 })
	}
	slices.SortStableFunc(inputs, func(a, b time.Duration) int { return cmp.Compare(oddness(a), oddness(b)) })
	return inputs
}
