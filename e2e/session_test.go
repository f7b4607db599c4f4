package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/ttlcheck/ttlcheck/e2e"
	"github.com/ttlcheck/ttlcheck/normalize"
	"github.com/ttlcheck/ttlcheck/normalize/rediskv"
	"github.com/ttlcheck/ttlcheck/props"
)

func privateRig(t *testing.T) rig {
	t.Helper()
	r := realRig(t)
	if !r.Private {
		t.Skip("needs a server of its own")
	}
	return r
}

func TestAnAdapterThatNeverWorks(t *testing.T) {
	r := realRig(t)
	wantFinding(t, r.verify(t, r.setex(func(time.Duration) any { return "1.0" }), props.Contract{}), `set(1s) fails with "ERR value is not an integer`)
	wantFinding(t, r.verify(t, func(context.Context, string, time.Duration) error { panic("boom") }, props.Contract{}), "set(1s) panics")
}

func TestAKeyThatMovesIsNotAKeyThatIsLost(t *testing.T) {
	r := newRig(t)
	bucketed := r.sending(func(key string, d time.Duration) []any {
		return []any{"setex", fmt.Sprint(d, ":", key), normalize.Seconds(d), "v"}
	})
	wantDoubt(t, r.verify(t, bucketed, props.Contract{Max: time.Hour, OverMax: props.Reject}), "adds something else to each key")
	losing := r.except(func(d time.Duration) bool { return d < time.Hour }, "ping")
	wantFinding(t, r.verify(t, losing, props.Contract{}), "set(1s) leaves no value")
}

func TestOverAnOldValue(t *testing.T) {
	r := newRig(t)
	for want, row := range map[string]struct {
		contract props.Contract
		set      e2e.SetFunc
	}{
		"set(0s) has no expiry (an existing key keeps":      {props.Contract{Zero: props.Persist}, r.except(is(0), "set", "KEY", "v", "keepttl")},
		"set(500ms) leaves no value (an existing key keeps": {props.Contract{UnderMin: props.Expire}, r.except(short, "ping")},
		"set(0s) has no expiry, want no value":              {props.Contract{Zero: props.Expire}, r.except(is(0), "persist", "KEY")},
	} {
		wantFinding(t, r.verify(t, row.set, row.contract), want)
	}
}

func TestALockIsNotAskedToReplaceAKey(t *testing.T) {
	r := realRig(t)
	for name, taken := range map[string]error{"silent": nil, "refusing": redis.Nil, "failing": errors.New("taken")} {
		lock := func(ctx context.Context, key string, d time.Duration) error {
			err := r.client.Do(ctx, "set", key, "v", "ex", normalize.Seconds(d), "nx").Err()
			if errors.Is(err, redis.Nil) {
				return taken
			}
			return err
		}
		for policy, want := range map[props.Policy]int{props.Clamp: 0, props.Reject: 0, props.Expire: 1, props.Persist: 1} {
			if report := r.verify(t, lock, props.Contract{Zero: policy}); len(report.Unchecked) != want {
				t.Errorf("a %s lock, with zero %v: %v", name, policy, report)
			}
		}
	}
	if report := r.verify(t, r.reference(rediskv.Store{DeleteNonPositive: true}), props.Contract{Zero: props.Expire}); len(report.Unchecked) > 0 {
		t.Error(report)
	}
}

func TestWhatTheServerIsAsked(t *testing.T) {
	r := privateRig(t)
	r.verify(t, r.reference(rediskv.Store{}), props.Contract{}).Assert(t)
	stats := r.client.Info(t.Context(), "commandstats").Val()
	if !strings.Contains(stats, "cmdstat_scan:calls=1,") || strings.Contains(stats, "cmdstat_pexpiretime:calls=1,") || !strings.Contains(stats, "pexpiretime") {
		t.Errorf("want one SCAN, to clean up, and PEXPIRETIME for each case:\n%s", stats)
	}
}

func TestAServerThatBlocksCommands(t *testing.T) {
	r := privateRig(t)
	for _, blocked := range []string{"-time", "-pexpiretime", "-monitor", "-info"} {
		if err := r.client.Do(t.Context(), "acl", "setuser", "default", "+@all", blocked).Err(); err != nil {
			t.Skip("needs Redis 7:", err)
		}
		r.verify(t, r.reference(rediskv.Store{}), props.Contract{}).Assert(t)
		wantFinding(t, r.verify(t, r.setex(func(d time.Duration) any { return truncated(d) }), props.Contract{}), "set(1.5s) lives 1s")
	}
}

func TestTheSimulationSaysWhatItCannotCheck(t *testing.T) {
	t.Setenv("CI", "")
	t.Setenv("TTLCHECK_REDIS", "embedded")
	r := newRig(t)
	report := r.verify(t, r.reference(rediskv.Store{}), props.Contract{})
	if report.Assert(t); !slices.Contains(report.Unchecked, "TTLs over 1752000h") {
		t.Errorf("want TTLs over 200 years unchecked, got %v", report)
	}
}
