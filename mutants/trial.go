package mutants

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A trial runs the tests against the mutants and decides what each run proves.
type trial struct {
	*builder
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

func (t *trial) inCompany(ctx context.Context, m *mutant, from *build) error {
	_, err := t.runSuites(ctx, m, from, t.shortLimit)
	m.settled = m.status != timedOut && t.isolated(m) && (m.id != controlID || !m.status.caught())
	return err
}

func (t *trial) byItself(ctx context.Context, m *mutant, from *build) error {
	m.settled = true
	if m.id == controlID {
		return t.control(ctx, m, from)
	}
	switch m.status {
	case killed:
		if again, err := t.failsAgain(ctx, m, from); again || err != nil {
			return err
		}
	case timedOut:
	default:
		if _, err := t.runSuites(ctx, m, from, t.shortLimit); err != nil || !m.status.caught() {
			return err
		}
		if m.status == killed {
			return t.confirm(ctx, m, from)
		}
	}
	if _, err := t.runSuites(ctx, m, from, t.generousLimit); err != nil || m.status != killed {
		return err
	}
	return t.confirm(ctx, m, from)
}

func (t *trial) control(ctx context.Context, m *mutant, from *build) error {
	r, err := t.runSuites(ctx, m, from, t.generousLimit)
	if err == nil && m.status.caught() {
		err = fmt.Errorf("the control, which changes nothing, died, so no kill can be trusted: the tests of %s are flaky, "+
			"or depend on what an earlier run left behind%s", m.suite.path, r.failure())
	}
	return err
}

// confirm lets a kill stand only if it can be repeated.
func (t *trial) confirm(ctx context.Context, m *mutant, from *build) error {
	if again, err := t.failsAgain(ctx, m, from); again || err != nil {
		return err
	}
	suite, killers := m.suite, m.killers
	_, err := t.runSuites(ctx, m, from, t.generousLimit)
	if !m.status.caught() {
		m.status, m.suite, m.killers = flaky, suite, killers
		m.advice = "the tests failed on this mutant and then passed: make them give one answer"
	}
	return err
}

// failsAgain reruns just the tests that failed, which is cheaper than the whole
// suite. That counts only if the same few pass without the mutant.
func (t *trial) failsAgain(ctx context.Context, m *mutant, from *build) (bool, error) {
	s, filter := m.suite, "-test.run="+only(m.killers, t.options.Run)
	passes, known := t.passesAlone[s.path+filter]
	if !known {
		r, err := t.runBinary(ctx, t.shared, s, controlID, t.generousLimit(s), filter)
		if err != nil {
			return false, err
		}
		passes, t.passesAlone[s.path+filter] = r.passed, r.passed
	}
	if !passes {
		return false, nil
	}
	r, err := t.runBinary(ctx, from, s, m.id, t.generousLimit(s), filter)
	if err != nil {
		return false, err
	}
	for _, name := range m.killers {
		if !slices.Contains(r.output.failed, name) {
			return false, nil // it failed for a neighbour's sake, so the list of killers is wrong
		}
	}
	return !r.passed && !r.stopped, nil
}

// runSuites sets m's status from one run of each suite that links it, and returns the run that decided.
func (t *trial) runSuites(ctx context.Context, m *mutant, from *build, limit func(*suite) time.Duration) (r *run, err error) {
	m.status, m.suite, m.killers = untested, nil, nil
	for _, s := range t.suitesFor(m) {
		r, err = t.runBinary(ctx, from, s, m.id, limit(s), "-test.run="+t.options.Run, fmt.Sprintf("-test.failfast=%t", !t.options.EveryKiller))
		switch {
		case err != nil:
			return nil, err
		case r.passed:
			m.status = survived
			continue
		case r.stopped:
			m.status = timedOut
		default:
			m.status = killed
		}
		m.suite, m.killers = s, slices.Sorted(slices.Values(r.output.failed))
		break
	}
	return r, nil
}

// shortLimit may be too short, since a time-out gets a second try.
func (t *trial) shortLimit(s *suite) time.Duration {
	return min(300*time.Millisecond+4*s.took, t.generousLimit(s))
}

func (t *trial) generousLimit(s *suite) time.Duration {
	// However short the user's limit, it must not stop tests that are merely running.
	return max(cmp.Or(t.options.Timeout, 5*time.Second+10*s.took), 3*s.took)
}
