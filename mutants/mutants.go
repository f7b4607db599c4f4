// Package mutants asks whether a module's tests would notice a wrong TTL conversion.
//
// It finds the conversions by type and writes their mutants by rule, which
// gremlins cannot do. gremlins finds the operator mutants, switches every mutant
// on in turn, and records its verdict. The tests are compiled once for all of
// them, and the user's tree is never written to.
//
// This is the engine of "ttlcheck mutate". [Run] starts the calling program again,
// as gremlins and as the go command that gremlins calls. Those runs end before main.
package mutants

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Options say what to mutate and which tests judge it. The zero value mutates
// the conversions under the current folder.
type Options struct {
	Dir      string   // where to run; empty means the current folder
	Packages []string // patterns as for go test; none means ./...
	All      bool     // give every function gremlins' operators, not only the conversions

	// Files, if set, limits the mutants to files whose path from Dir matches.
	Files *regexp.Regexp

	Tests           []string // the packages whose tests may judge; none means all that depend on the mutant
	Run, Skip, Tags string   // as for go test
	Short           bool     // as for go test

	// Require names functions that must yield ceil-to-round, drop-floor,
	// floor-zero-only and no-normalisation, so that a rewrite cannot lose them in silence.
	Require []string

	// Timeout is how long a package's tests may take on their second try.
	// If it is 0, it is five seconds and ten times what they usually take.
	Timeout time.Duration

	// EveryKiller lets a package's tests run on after one fails, to name all that do.
	EveryKiller bool

	// Progress, if set, is called as mutants are settled, from several goroutines.
	Progress func(done, total int)

	separately bool // build each mutant on its own, as the tests of weaving do
}

// Run mutates the packages and runs their tests. It returns an error if it could not check.
func Run(ctx context.Context, o Options) (_ *Result, err error) {
	if len(o.Packages) == 0 {
		o.Packages = []string{"./..."}
	}
	if o.Dir, err = filepath.Abs(o.Dir); err != nil {
		return nil, err
	}
	work, err := os.MkdirTemp("", "ttlcheck-mutate-")
	if err != nil {
		return nil, err
	}
	defer func() {
		// An interrupt makes everything under it fail, and is the only cause worth naming.
		err = errors.Join(cmp.Or(context.Cause(ctx), err), os.RemoveAll(work))
	}()
	if work, err = filepath.Abs(work); err != nil {
		return nil, err
	}
	g, err := newGremlins(work)
	if err != nil {
		return nil, err
	}

	var (
		p       *plan
		suites  []*suite
		goflags string
		loading errgroup.Group
	)
	loading.Go(func() (err error) { suites, err = loadSuites(ctx, o); return err })
	loading.Go(func() (err error) { goflags, err = goFlags(ctx, o.Dir); return err })
	p, err = makePlan(ctx, g, o)
	if err := cmp.Or(err, loading.Wait()); err != nil {
		return nil, err
	}

	var done atomic.Int64
	b := &builder{work, o, goflags}
	t := &trial{
		builder: b, run: b.runBinary, probes: probeFiles(p.entries), passesAlone: map[string]bool{},
		suites: slices.DeleteFunc(suites, func(s *suite) bool {
			return !slices.ContainsFunc(p.mutants, func(m *mutant) bool { return s.links[m.fn.pkg.PkgPath] })
		}),
		progress: func() {
			if o.Progress != nil {
				o.Progress(int(done.Add(1)), len(p.mutants))
			}
		},
	}
	return p.carryOut(ctx, g, t)
}

// A plan is all that is known before any test runs.
type plan struct {
	*Result
	functions, leftAlone []*function
	excuses              []excuse
	entries              []*entry
}

func makePlan(ctx context.Context, g *gremlins, o Options) (*plan, error) {
	files, err := loadFiles(ctx, o)
	if err != nil {
		return nil, err
	}
	enabled, err := enabledOperators(files[0].pkg.Module.Dir)
	if err != nil {
		return nil, err
	}
	// A conversion may span files, so all are analysed before any is left out.
	unwanted := func(f *file) bool { return o.Files != nil && !o.Files.MatchString(relative(f.path, o.Dir)) }
	functions := slices.DeleteFunc(slices.Clone(analyse(files).functions), func(fn *function) bool { return unwanted(fn.file) })
	if files = slices.DeleteFunc(files, unwanted); len(files) == 0 {
		return nil, errors.New("nothing to mutate: no file matches -files")
	}
	p := &plan{Result: &Result{dir: o.Dir}, functions: functions}
	if p.excuses, err = findExcuses(files, p.where); err != nil {
		return nil, err
	}
	var chosen []*function
	for _, fn := range p.functions {
		if (fn.converts || o.All) && !fn.cgo {
			chosen = append(chosen, fn)
		} else {
			p.leftAlone = append(p.leftAlone, fn)
		}
	}
	swaps, err := operatorMutants(ctx, g, chosen, enabled)
	if err != nil {
		return nil, err
	}
	p.mutants, p.unknown = ttlMutants(p.functions)
	p.mutants, p.entries = append(p.mutants, swaps...), entries(p.functions)
	number(p.mutants)
	return p, p.enough(o)
}

// enough fails if the mutants that compile, as far as is known, cannot answer the question.
func (p *plan) enough(o Options) error {
	viable := slices.DeleteFunc(slices.Clone(p.mutants), func(m *mutant) bool { return m.status == notViable })
	for _, name := range o.Require {
		if err := require(name, p.functions, viable); err != nil {
			return err
		}
	}
	switch {
	case len(viable) > 0:
		return nil
	case len(p.mutants) > 0:
		return errors.New("nothing to mutate: no mutant compiles" + p.remarks(p.unknown))
	case o.All || len(p.unknown) > 0:
		return errors.New("nothing to mutate: no rule and no operator applies" + p.remarks(p.unknown))
	}
	return errors.New("nothing to mutate: no function converts a duration (-all mutates every function)")
}

func (p *plan) carryOut(ctx context.Context, g *gremlins, t *trial) (*Result, error) {
	if err := t.prepare(ctx, p.mutants); err != nil {
		return nil, err
	}
	if err := t.judge(ctx, g, p.mutants); err != nil {
		return nil, err
	}
	if err := p.enough(t.options); err != nil {
		return nil, err
	}
	p.suites, p.stale = t.suites, applyExcuses(p.excuses, p.mutants, p.leftAlone)
	return p.Result, t.advise(ctx, p.entries, p.mutants)
}
