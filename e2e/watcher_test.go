package e2e

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

func TestWatchOfOneValue(t *testing.T) {
	for _, row := range []struct {
		ttl, lifetime time.Duration
		reads, want   string
	}{
		{500 * ms, 700 * ms, "[0s 250ms 440ms 480ms 496ms 746ms]", "lives 494ms to 749ms"},
		{500 * ms, time.Hour, "[0s 250ms 440ms 480ms 496ms 746ms 996ms 1.004s 1.1s]", "is still there after 1.098s"},
		{0, time.Hour, "[0s 250ms 500ms 750ms 1s 1.04s 1.08s 1.096s 1.1s]", "is still there after 1.098s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var (
				written time.Time
				reads   []time.Duration
			)
			w := watcher{
				contract: props.Contract{Zero: props.Persist}, keys: newKeyring(), span: 1100 * ms,
				set: func(context.Context, string, time.Duration) error { written = time.Now(); return nil },
				get: func(context.Context, string) (bool, error) {
					reads = append(reads, time.Since(written))
					return time.Since(written) < row.lifetime, nil
				},
			}
			time.Sleep(800 * ms)
			o, err := w.watch(t.Context(), write{row.ttl, 300 * ms})
			if phase := time.Duration(written.Nanosecond()); err != nil || phase != 300*ms || fmt.Sprint(reads) != row.reads || o.String() != row.want {
				t.Errorf("%+v: written at %v, read at %v: %v, %v", row, phase, reads, o, err)
			}
		})
	}
}

func TestWatchPlan(t *testing.T) {
	const want = " 1s@900ms 1s@700ms 1s@500ms 1s@300ms 1s@100ms 1.5s@900ms 1.4s@900ms 500ms@900ms 2s@900ms 1.999s@900ms" +
		" 3s@900ms 1ms@0s -30s@140ms -1ms@210ms 30s@280ms 1h@350ms 24h@420ms 720h@490ms 744h@560ms 8760h@630ms" +
		" 1ns@700ms -1ns@770ms 1h@840ms 2h@910ms 1.5s@0s 999.999999ms@383ms 596ns@766ms"
	c := props.Contract{Min: 3 * time.Second, Max: time.Hour, Zero: props.Any, UnderMin: props.Any}
	var got string
	for i, w := range plan(c, props.Options{Checks: 3, Seed: 1}) {
		if i < 5 || i%5 == 0 || i > 35 { // the short TTLs all have the first one's phases
			got = fmt.Sprintf("%s %s@%v", got, props.Case{TTL: w.ttl}.Input(), w.phase)
		}
	}
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestWatchNeedsTimeToSeeAnEnd(t *testing.T) {
	w := watcher{contract: props.Contract{Unit: ms}, span: time.Second}
	if !w.endsInTime(500*ms) || w.endsInTime(501*ms) {
		t.Error("want half a second left to look for the value")
	}
}

func TestARefusalIsHeldAgainstOrdinaryTTLs(t *testing.T) {
	for want, c := range map[string]props.Contract{
		"[1h0m0s 1m0s 10s 24h0m0s 1s]": {},
		"[2m0s 1m0s 30s 2m0s 30s]":     {Min: 30 * time.Second, Max: 2 * time.Minute},
	} {
		if got := fmt.Sprint(ordinaryTTLs(c)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
