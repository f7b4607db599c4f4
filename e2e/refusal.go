package e2e

import (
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
	outage    = regexp.MustCompile(`(?i:connection (was |is )?(refused|reset|closed|lost|aborted)|lost connection|` +
		`broken pipe|i/o timeout|timed out|pool timeout|deadline exceeded|(client|socket) (is )?closed|closed network connection)|` +
		`\b(EOF|ECONN[A-Z]+|EPIPE|ETIMEDOUT|NOAUTH|WRONGPASS|NOPERM|OOM|READONLY|LOADING|MISCONF|MOVED|CROSSSLOT|CLUSTERDOWN)\b`)
)

func unavailable(err error) bool {
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, ErrUnavailable) || errors.Is(err, io.EOF) ||
		errors.Is(err, context.Canceled) || outage.MatchString(err.Error())
}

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
// again while an ordinary TTL goes through.
func refusal(err error, ttl, ordinary time.Duration, write func(time.Duration) error) (props.Outcome, error) {
	if _, ok := errors.AsType[panicked](err); ok {
		return props.Outcome{State: props.Panicked, Text: err.Error()}, nil
	}
	if unavailable(err) {
		return props.Outcome{}, err
	}
	o := props.Outcome{State: props.Rejected, Text: err.Error(), ByStore: badExpiry.MatchString(err.Error())}
	if o.ByStore {
		return o, nil
	}
	again := write(ttl)
	if again == nil {
		return props.Outcome{}, fmt.Errorf("the adapter failed once and then did not: %w", err)
	}
	if unavailable(again) {
		return props.Outcome{}, again
	}
	if control := write(ordinary); control != nil && !badExpiry.MatchString(control.Error()) {
		return props.Outcome{}, fmt.Errorf("the adapter fails for an ordinary TTL of %v too: %w", ordinary, control)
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
