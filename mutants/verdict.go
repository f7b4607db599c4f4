package mutants

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

// inCompany tries m beside other mutants. That settles it only if they cannot have mattered.
func (t *trial) inCompany(ctx context.Context, m *mutant, from *build) error {
	_, err := t.runSuites(ctx, m, from, t.shortLimit)
	m.settled = m.status != timedOut && t.isolated(m) && (m.id != controlID || !m.status.caught())
	return err
}

// byItself settles m while nothing else runs. A time-out gets a second, longer
// try, and a kill must happen twice.
func (t *trial) byItself(ctx context.Context, m *mutant, from *build) error {
	m.settled = true
	if m.id == controlID {
		return t.control(ctx, m, from)
	}
	if m.status == killed {
		if again, err := t.failsAgain(ctx, m, from); again || err != nil {
			return err
		}
	}
	var err error
	if m.status != timedOut {
		_, err = t.runSuites(ctx, m, from, t.shortLimit)
	}
	if m.status == timedOut {
		_, err = t.runSuites(ctx, m, from, t.generousLimit)
	}
	if m.status != killed {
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
		r, err := t.run(ctx, t.shared, s, controlID, t.generousLimit(s), filter)
		if err != nil {
			return false, err
		}
		passes, t.passesAlone[s.path+filter] = r.passed, r.passed
	}
	if !passes {
		return false, nil
	}
	r, err := t.run(ctx, from, s, m.id, t.generousLimit(s), filter)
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
		r, err = t.run(ctx, from, s, m.id, limit(s), "-test.run="+t.options.Run, fmt.Sprintf("-test.failfast=%t", !t.options.EveryKiller))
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

// Verdict is [props.Faulty] if a mutant survived or an excuse no longer applies.
func (r *Result) Verdict() props.Verdict {
	switch {
	case r.count(survived)+r.count(untested)+len(r.stale) > 0:
		return props.Faulty
	case r.count(flaky) > 0:
		return props.Unknown
	}
	return props.Sound
}

func (r *Result) count(s status) (n int) {
	for _, m := range r.mutants {
		if m.status == s {
			n++
		}
	}
	return n
}
