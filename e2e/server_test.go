package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/ttlcheck/ttlcheck/e2e"
	"github.com/ttlcheck/ttlcheck/normalize"
	"github.com/ttlcheck/ttlcheck/normalize/rediskv"
	"github.com/ttlcheck/ttlcheck/props"
)

func truncated(d time.Duration) int64 { return max(1, int64(d/second)) }

func TestFindingTheKey(t *testing.T) {
	r := newRig(t)
	const script = `return redis.call("setex", KEYS[1], ARGV[1], "v")`
	for name, words := range map[string]func(key string, n int64) []any{
		"prefix": func(key string, n int64) []any { return []any{"setex", "app:[*]" + key, n, "v"} },
		"suffix": func(key string, n int64) []any { return []any{"setex", "{" + key + "}:lock", n, "v"} },
		"script": func(key string, n int64) []any { return []any{"eval", script, 1, "lua:" + key, n} },
		"lock":   func(key string, n int64) []any { return []any{"set", key, "v", "ex", n, "nx"} },
	} {
		t.Run(name, func(t *testing.T) {
			with := func(count func(time.Duration) int64) e2e.SetFunc {
				return r.sending(func(key string, d time.Duration) []any { return words(key, count(d)) })
			}
			e2e.Check(t, r.Server, with(normalize.Seconds), props.Contract{})
			wantFinding(t, r.verify(t, with(truncated), props.Contract{}), "set(1.5s) lives 1s")
		})
	}
}

func TestAKeyThatCannotBeFoundIsNotAccused(t *testing.T) {
	r := newRig(t)
	n := 0
	for want, name := range map[string]func(string) string{
		"no key containing":               strings.ToUpper,
		"adds something else to each key": func(key string) string { n++; return fmt.Sprint(n, key) },
	} {
		set := func(ctx context.Context, key string, d time.Duration) error {
			t.Cleanup(func() { r.client.Del(context.WithoutCancel(ctx), strings.ToUpper(key)) })
			return r.reference(rediskv.Store{})(ctx, name(key), d)
		}
		wantDoubt(t, r.verify(t, set, props.Contract{}), want)
	}
}

func TestAPrivateServerShowsWhatWasSent(t *testing.T) {
	r := privateRig(t)
	for want, set := range map[string]e2e.SetFunc{
		"sent: SETEX key 1.5 v": r.setex(func(d time.Duration) any { return max(1, d.Seconds()) }),
		`sent: SET app:key "" exat 1`: r.sending(func(key string, _ time.Duration) []any { // lost at once, and still found
			return []any{"set", "app:" + key, "", "exat", 1}
		}),
	} {
		if report := r.verify(t, set, props.Contract{}); !strings.Contains(report.String(), want) {
			t.Errorf("want %s, got %v", want, report)
		}
	}
}

func TestOnlyItsOwnKeysAreTouchedAndNoneIsLeft(t *testing.T) {
	r := newRig(t)
	r.Private = false
	theirs := fmt.Sprint("ttlcheck-test-", time.Now().UnixNano())
	r.client.Set(t.Context(), theirs, "v", time.Minute)
	for _, interruptAt := range []int{1, 3, 20, -1} {
		ctx, interrupt := context.WithCancel(t.Context())
		var written []string
		forEver := func(ctx context.Context, key string, _ time.Duration) error {
			written = append(written, "a:"+key, "a:"+key+":meta")
			err := errors.Join(r.client.Set(ctx, "a:"+key, "v", 0).Err(), r.client.Set(ctx, "a:"+key+":meta", "v", 0).Err())
			if len(written) == 2*interruptAt {
				interrupt()
			}
			return err
		}
		report := e2e.Verify(ctx, r.Server, forEver, props.Contract{}, props.Options{Checks: 1})
		interrupt()
		if (report.Verdict == props.Faulty) != (interruptAt < 0) || report.Verdict == props.Sound {
			t.Errorf("interrupted at %d: %v", interruptAt, report)
		}
		for _, key := range written {
			if r.client.Exists(t.Context(), key).Val() != 0 {
				t.Fatalf("interrupted at %d: %s is left", interruptAt, key)
			}
		}
	}
	if r.client.Del(t.Context(), theirs).Val() != 1 {
		t.Error("somebody else's key is gone")
	}
}

func TestALostConnectionIsNotARefusal(t *testing.T) {
	r := newRig(t)
	c := props.Contract{Zero: props.Reject}
	failAtZero := func(errs ...error) e2e.SetFunc {
		return func(ctx context.Context, key string, d time.Duration) (err error) {
			if d == 0 && len(errs) > 0 {
				err, errs = errs[0], errs[1:]
				return err
			}
			return r.reference(rediskv.Store{})(ctx, key, d)
		}
	}
	odd := errors.New("odd")
	for _, err := range []error{
		io.EOF, &net.OpError{Op: "write", Err: odd}, e2e.ErrUnavailable, context.Canceled,
		errors.New("Error: read ECONNRESET"), errors.New("Connection closed by server"), errors.New("OOM command not allowed"),
	} {
		wantDoubt(t, r.verify(t, failAtZero(err, err), c), "at TTL 0s: "+err.Error())
		wantDoubt(t, r.verify(t, failAtZero(odd, err), c), "at TTL 0s: "+err.Error())
	}
	wantDoubt(t, r.verify(t, failAtZero(odd), c), `at TTL 0s: the adapter failed once and then did not: "odd"`)
	wantDoubt(t, r.verify(t, failAtZero(odd), props.Contract{}), "failed once and then did not")

	broken := false
	wantDoubt(t, r.verify(t, func(ctx context.Context, key string, d time.Duration) error {
		if broken = broken || d == 0; broken {
			return odd
		}
		return r.reference(rediskv.Store{})(ctx, key, d)
	}, c), "fails for an ordinary TTL of 1h0m0s too: odd")
	wantDoubt(t, r.verify(t, func(context.Context, string, time.Duration) error { return odd }, c), "fails for every ordinary TTL: odd")
}

func TestATimeOutIsARefusalOnlyOfAShortTTL(t *testing.T) {
	r := newRig(t)
	timingOut := func(match func(time.Duration) bool) e2e.SetFunc {
		return func(ctx context.Context, key string, d time.Duration) error {
			if match(d) {
				return &net.OpError{Op: "read", Err: context.DeadlineExceeded}
			}
			return r.reference(rediskv.Store{})(ctx, key, d)
		}
	}
	c := props.Contract{Zero: props.Reject, Negative: props.Reject, UnderMin: props.Reject}
	r.verify(t, timingOut(func(d time.Duration) bool { return d < second }), c).Assert(t)
	wantDoubt(t, r.verify(t, timingOut(is(second)), c), "at TTL 1s: read: context deadline exceeded")

	calls := 0
	sometimes := timingOut(func(d time.Duration) bool { calls++; return short(d) && calls%5 == 0 })
	r.verify(t, sometimes, props.Contract{UnderMin: props.Any}).Assert(t)
}

func TestTheVerdictNamesItsServer(t *testing.T) {
	r := newRig(t)
	report := r.verify(t, r.reference(rediskv.Store{}), props.Contract{}).String()
	if !strings.Contains(report, r.Origin) || strings.Contains(report, "a simulated Redis") != r.Simulated ||
		strings.Contains(report, "Not checked: real Redis") != r.Simulated {
		t.Errorf("on %s: %s", r.Origin, report)
	}
}

func TestContractsThatRedisCannotKeep(t *testing.T) {
	wantDoubt(t, e2e.Verify(t.Context(), e2e.Server{}, nil, props.Contract{Unit: time.Microsecond}, props.Options{}), "whole milliseconds")
	wantDoubt(t, e2e.Verify(t.Context(), e2e.Server{}, nil, props.Contract{Jitter: 2}, props.Options{}), "bad contract")
}

func TestThePasswordIsNeverPrinted(t *testing.T) {
	// It hangs up on everyone, and keeps the port from being anybody else's.
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	for url, want := range map[string]string{
		"redis://:hunter2@ADDR":         "cannot reach Redis at 127.0.0.1:",
		"redis://:hunter2%zz@ADDR":      "is malformed",
		"redis://:hunter2/x@ADDR":       "is malformed",
		"redis://:hunter2#x@ADDR":       "is malformed",
		"redis://:hunter2@127.0.0.1":    "must name a scheme, a host and a port",
		"":                              "must name a scheme, a host and a port",
		"http://:hunter2@ADDR":          "unknown scheme",
		"redis://ADDR?password=hunter2": "unknown scheme, database or option",
	} {
		server := e2e.Server{URL: strings.Replace(url, "ADDR", listener.Addr().String(), 1)}
		report := e2e.Verify(t.Context(), server, nil, props.Contract{}, props.Options{})
		if wantDoubt(t, report, want); strings.Contains(fmt.Sprintf("%v %v", report, server), "hunter2") {
			t.Errorf("%s: the password is in %v", url, report)
		}
	}
	server := e2e.Server{URL: `redis://u:a%22b@host:1`}
	if got := server.Redact(`a%22b, a"b and "a\"b"`); got != `xxxxx, xxxxx and "xxxxx"` {
		t.Errorf("Redact gives %s", got)
	}
}
