package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

// ErrUnavailable marks an error from an adapter as saying nothing about the
// TTL. Network errors are recognised without it.
var ErrUnavailable = errors.New("the store is unavailable")

// Clients in other languages, and many in Go, give only the text of an error.
var (
	badExpiry = regexp.MustCompile(`invalid expire time|not an integer or out of range`)
	timeout   = regexp.MustCompile(`(?i)i/o timeout|timed out|deadline exceeded`)
	outage    = regexp.MustCompile(`(?i:connection (was |is )?(refused|reset|closed|lost|aborted)|lost connection|` +
		`broken pipe|pool timeout|(client|socket) (is )?closed|closed network connection)|` +
		`\b(EOF|ECONN[A-Z]+|EPIPE|ETIMEDOUT|NOAUTH|WRONGPASS|NOPERM|OOM|READONLY|LOADING|MISCONF|MOVED|CROSSSLOT|CLUSTERDOWN)\b`)
)

// unavailable reports whether err, from a write for ttl, is not that TTL's doing.
func unavailable(err error, ttl time.Duration) bool {
	if errors.Is(err, ErrUnavailable) || errors.Is(err, context.Canceled) || outage.MatchString(err.Error()) {
		return true
	}
	if timeout.MatchString(err.Error()) {
		return ttl >= time.Second // locks take their deadline from the TTL, so a short one can cause it
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.EOF)
}

// errErratic is a failure that did not come again.
var errErratic = errors.New("the adapter failed once and then did not")

// A panicked is a panic in the adapter, on its way to a verdict.
type panicked struct{ value any }

func (p panicked) Error() string { return fmt.Sprint(p.value) }

func (set SetFunc) call(ctx context.Context, key string, ttl time.Duration) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = panicked{p}
		}
	}()
	if err := context.Cause(ctx); err != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return set(ctx, key, ttl)
}

// refusal returns the outcome of a write that failed with err, or an error if
// the TTL was not the cause. write tries another TTL on a fresh key.
//
// An error is a refusal if the store names the expiry, or else if it comes
// again between two writes of an ordinary TTL that go through.
func refusal(err error, ttl, ordinary time.Duration, write func(time.Duration) error) (props.Outcome, error) {
	if _, ok := errors.AsType[panicked](err); ok {
		return props.Outcome{State: props.Panicked, Text: err.Error()}, nil
	}
	if unavailable(err, ttl) {
		return props.Outcome{}, err
	}
	o := props.Outcome{State: props.Rejected, Text: err.Error(), ByStore: badExpiry.MatchString(err.Error())}
	if o.ByStore {
		return o, nil
	}
	before, again, after := write(ordinary), write(ttl), write(ordinary)
	switch control := cmp.Or(before, after); {
	case control != nil && !badExpiry.MatchString(control.Error()):
		return o, fmt.Errorf("the adapter fails for an ordinary TTL of %v too: %w", ordinary, control)
	case again == nil:
		return o, errErratic
	case unavailable(again, ttl):
		return o, again
	}
	return o, nil
}

// ordinaryTTLs returns TTLs that c stores as they are, to be tried in order
// until the adapter takes one: it may have a limit that c does not declare.
func ordinaryTTLs(c props.Contract) []time.Duration {
	ttls := []time.Duration{time.Hour, time.Minute, 10 * time.Second, 24 * time.Hour, time.Second}
	for i, ttl := range ttls {
		ttls[i] = max(ttl, c.Min, c.Unit)
		if c.Max != 0 {
			ttls[i] = min(ttls[i], c.Max)
		}
	}
	return ttls
}
