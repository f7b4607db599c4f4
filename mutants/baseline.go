package mutants

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ttlcheck/ttlcheck/internal/text"
)

// baselineLimit is go test's own default.
const baselineLimit = 10 * time.Minute

// prepare builds the tests once for all the mutants, and sees them pass with none on.
//
// If they pass only without the weaving, as a test that counts allocations
// may, every mutant takes a build of its own.
func (t *trial) prepare(ctx context.Context, mutants []*mutant) error {
	if !t.options.separately {
		files := weave(mutants)
		maps.Copy(files, t.probes)
		if err := t.baseline(ctx, files); err == nil || ctx.Err() != nil || errors.Is(err, errNoTests) {
			return err
		}
	}
	for _, m := range mutants {
		m.woven = false
	}
	return t.baseline(ctx, overlay{})
}

var errNoTests = errors.New("nothing to check: no test is left after -run and -skip")

func (t *trial) baseline(ctx context.Context, files overlay) (err error) {
	t.files = files
	if t.shared, err = t.build(ctx, files, t.suites); err != nil {
		return err
	}
	for _, s := range t.suites {
		r, err := t.run(ctx, t.shared, s, baselineID, baselineLimit, "-test.v", "-test.run="+t.options.Run)
		if err != nil {
			return err
		}
		if !r.passed {
			return fmt.Errorf("the tests of %s fail without any mutant%s", s.path, r.failure())
		}
		s.took, s.memory, s.tests, s.isolated = r.took, r.memory, r.output.started, isolated(s.main)
	}
	if t.options.Run+t.options.Skip != "" && !slices.ContainsFunc(t.suites, func(s *suite) bool { return len(s.tests) > 0 }) {
		return errNoTests
	}
	return nil
}

func (r *run) failure() string {
	if r.stopped {
		return fmt.Sprintf(": stopped after %v%s", r.took.Round(time.Millisecond), text.Quote(r.output.String()))
	}
	return fmt.Sprintf(": %v%s", r.output.failed, text.Quote(r.output.String()))
}
