package mutants

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A trial runs the tests against the mutants and decides what each run proves.
type trial struct {
	*builder
	run    func(ctx context.Context, from *build, s *suite, id int, limit time.Duration, args ...string) (*run, error)
	suites []*suite
	probes overlay // see separate.go
	files  overlay // what shared was built from
	shared *build
	kept   atomic.Int64 // builds that wait for the second round

	alone       sync.Mutex
	passesAlone map[string]bool // whether some tests pass by themselves with no mutant on
	progress    func()
}

const (
	// quick is the time under which a suite costs less to run alone than to run twice.
	quick = 50 * time.Millisecond

	// mostKept bounds the disk that saves building a mutant twice.
	mostKept = 32

	// The control runs again at the end, and often where that is cheap, to expose a flaky test.
	mostControls = 8
	controlTime  = 50 * time.Millisecond
)

// judge settles every mutant, in two rounds. The first uses every core. The
// second repeats, one at a time, whatever a neighbour could have disturbed.
func (t *trial) judge(ctx context.Context, g *gremlins, mutants []*mutant) error {
	control := &mutant{id: controlID, rule: "control", woven: true}
	mutants = append([]*mutant{control}, mutants...)

	first := slices.DeleteFunc(slices.Clone(mutants), func(m *mutant) bool { return !m.settled && t.betterAlone(m) })
	if len(first) > 0 {
		// The spare worker starts the next process while the others wait for theirs.
		slots := make(chan struct{}, runtime.GOMAXPROCS(0))
		err := g.drive(ctx, first, cap(slots)+1, func(ctx context.Context, m *mutant) error {
			slots <- struct{}{}
			defer func() { <-slots }()
			return t.settle(ctx, m, t.inCompany)
		})
		if err != nil {
			return err
		}
	}
	if second := slices.DeleteFunc(mutants, func(m *mutant) bool { return m.settled }); len(second) > 0 {
		err := g.drive(ctx, second, 2, func(ctx context.Context, m *mutant) error {
			t.alone.Lock()
			defer t.alone.Unlock()
			return t.settle(ctx, m, t.byItself)
		})
		if err != nil {
			return err
		}
	}
	for n, start := 0, time.Now(); n < mostControls && time.Since(start) < controlTime; n++ {
		control.settled = false
		if err := t.settle(ctx, control, t.byItself); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) suitesFor(m *mutant) []*suite {
	if m.id == controlID {
		return t.suites
	}
	var own, others []*suite
	for _, s := range t.suites {
		if s.path == m.fn.pkg.PkgPath {
			own = append(own, s)
		} else if s.links[m.fn.pkg.PkgPath] {
			others = append(others, s)
		}
	}
	slices.SortStableFunc(others, func(a, b *suite) int { return len(a.links) - len(b.links) }) // the nearer, the likelier to catch it
	return append(own, others...)
}

func (t *trial) betterAlone(m *mutant) bool {
	var took time.Duration
	for _, s := range t.suitesFor(m) {
		took += s.took
	}
	return m.woven && took < quick && !t.isolated(m)
}

func (t *trial) isolated(m *mutant) bool {
	return !slices.ContainsFunc(t.suitesFor(m), func(s *suite) bool { return !s.isolated })
}

// An attempt runs the tests for a mutant from the given build.
type attempt func(context.Context, *mutant, *build) error

func (t *trial) settle(ctx context.Context, m *mutant, attempt attempt) error {
	if !m.settled {
		from, err := t.buildFor(ctx, m)
		if _, ok := errors.AsType[compileError](err); ok {
			m.status, m.settled = notViable, true
		} else if err != nil {
			return err
		} else if err = attempt(ctx, m, from); err != nil {
			return err
		}
		if from != nil && from != t.shared {
			if m.own = from; m.settled || t.kept.Add(1) > mostKept {
				m.own = nil
				from.remove()
			}
		}
	}
	if m.settled && m.id != controlID {
		t.progress()
	}
	return nil
}

func (t *trial) buildFor(ctx context.Context, m *mutant) (*build, error) {
	switch {
	case m.woven:
		return t.shared, nil
	case m.own != nil:
		return m.own, nil
	}
	return t.build(ctx, m.standalone(), t.suitesFor(m))
}

func (m *mutant) standalone() overlay {
	return overlay{m.fn.path: apply(m.fn.source, 0, len(m.fn.source), m.edits)}
}
