package e2e

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

// grain forgives a store whose clock counts whole milliseconds.
const grain = 2 * time.Millisecond

// A watcher follows values from their write to their end.
type watcher struct {
	set      SetFunc
	get      GetFunc
	contract props.Contract
	keys     *keyring
	span     time.Duration // how long each value is followed
	ordinary time.Duration // a TTL that the store takes

	written sync.Map // the keys that may still hold a value
}

func (w *watcher) write(ctx context.Context, key string, ttl time.Duration) error {
	err := w.set.call(ctx, key, ttl)
	if err == nil || unavailable(err, ttl) {
		w.written.Store(key, true)
	}
	return err
}

// close gives each value that is left a short TTL, which is the nearest thing
// to a delete. It does so after an interrupt too.
func (w *watcher) close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), usualWatch)
	defer cancel()
	// A faulty store may keep anything under a second for ever.
	ttl := max(shortest(w.contract), time.Second)
	for key := range w.written.Range {
		_ = w.set.call(ctx, key.(string), ttl)
	}
}

// calibrate makes sure that get can miss, and finds a TTL that set takes.
func (w *watcher) calibrate(ctx context.Context) error {
	found, err := w.get(ctx, w.keys.fresh())
	if err != nil {
		return fmt.Errorf("get fails for a key that was never set, where it should miss: %w", err)
	}
	if found {
		return errors.New("get finds a key that was never set")
	}
	for _, w.ordinary = range ordinaryTTLs(w.contract) {
		if err = w.write(ctx, w.keys.fresh(), w.ordinary); err == nil || unavailable(err, w.ordinary) {
			break
		}
	}
	return nil // if none went through, the first case says why
}

func (w *watcher) endsInTime(ttl time.Duration) bool {
	_, latest := w.contract.Window(ttl)
	return latest <= props.Lifetime(w.span-tail)
}

// watch writes one value and reads it until it is gone or the watch is over.
//
// The value was stored somewhere within the write, and looked up somewhere
// within each read. So a hit proves a lifetime from the write's end to the
// read's start, and a miss one shorter than the write's start to the read's end.
func (w *watcher) watch(ctx context.Context, write write) (props.Outcome, error) {
	key := w.keys.fresh()
	untilPhase := (write.phase - time.Duration(time.Now().Nanosecond()) + time.Second) % time.Second
	if err := sleep(ctx, untilPhase); err != nil {
		return props.Outcome{}, err
	}
	if w.contract.Policy(write.ttl) == props.Expire {
		// Without an old value, doing nothing would pass.
		if err := w.write(ctx, key, w.ordinary); err != nil {
			return props.Outcome{}, fmt.Errorf("storing an old value: %w", err)
		}
	}
	writeStart := time.Now()
	err := w.write(ctx, key, write.ttl)
	writeEnd := time.Now()
	if err != nil {
		o, err := refusal(err, write.ttl, w.ordinary, func(ttl time.Duration) error { return w.write(ctx, w.keys.fresh(), ttl) })
		o.Key = key
		return o, err
	}

	o := props.Outcome{State: props.Missing, Longest: props.Forever, Watched: true, Key: key}
	for at := time.Duration(0); ; at = w.nextRead(write.ttl, time.Since(writeEnd)) {
		if err := sleep(ctx, at-time.Since(writeEnd)); err != nil {
			return o, err
		}
		age := time.Since(writeEnd)
		found, err := w.get(ctx, key)
		if err != nil {
			return o, fmt.Errorf("get: %w", err)
		}
		if !found {
			w.written.Delete(key)
			o.Longest = props.Lifetime((time.Since(writeStart) + grain).Truncate(time.Millisecond) + time.Millisecond)
			return o, nil
		}
		o.State, o.Shortest = props.Stored, props.Lifetime(max(0, age-grain).Truncate(time.Millisecond))
		if age >= w.span {
			return o, nil
		}
	}
}

// nextRead returns the age at which to read a value next: just inside the
// contract's window and just past it, and now and then to see how long it lives.
func (w *watcher) nextRead(ttl, age time.Duration) time.Duration {
	const ms = time.Millisecond
	earliest, latest := w.contract.Window(ttl)
	first, last := time.Duration(min(earliest, props.Lifetime(w.span))), time.Duration(min(latest, props.Lifetime(w.span)))
	next := min(age+250*ms, w.span)
	for _, at := range []time.Duration{first - 60*ms, first - 20*ms, first - 2*grain, last + 2*grain} {
		if at > age {
			next = min(next, at)
		}
	}
	return next
}

func sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
