package e2e

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/ttlcheck/ttlcheck/props"
)

// A session is one check of one adapter on Redis.
type session struct {
	server   Server
	client   redis.UniversalClient
	set      SetFunc
	contract props.Contract
	keys     *keyring
	pause    func() // runs between a write and its read, where tests put a stall

	// Learnt before the first case.
	monitor        *monitor
	serverClock    bool          // TIME and PEXPIRETIME work
	drift          int64         // see reading
	ordinary       time.Duration // a TTL that the adapter takes
	prefix, suffix string        // what the adapter adds to a key
	overwrites     bool          // it replaces an existing key, as a lock would not

	lastTick  tick
	unread    []string // keys that were written and not yet deleted
	unchecked []string
}

func (s *session) check(ctx context.Context, o props.Options) (report props.Report) {
	switch {
	case s.server.Simulated:
		s.drift, o.Longest = 1, 200*365*24*time.Hour // miniredis keeps a lifetime in a Duration
		s.unchecked = append(s.unchecked, "real Redis: its clock, its error texts and the commands that it received")
	case s.server.Private:
		s.monitor = startMonitor(ctx, s.client)
	default:
		s.drift = 1
	}
	s.serverClock = !s.server.Simulated && s.client.Time(ctx).Err() == nil && s.client.PExpireTime(ctx, s.keys.fresh()).Err() == nil
	defer func() {
		if err := s.close(ctx); err != nil {
			report.Unchecked = append(report.Unchecked, fmt.Sprintf("that all keys named *%s* are gone: %v", s.keys.stem, err))
		}
	}()
	if err := s.calibrate(ctx); err != nil {
		return props.CouldNotTell(s.contract, err)
	}
	report = props.Examine(func(ttl time.Duration) (props.Outcome, error) { return s.probe(ctx, ttl) }, s.contract, o)
	report.Unchecked = append(report.Unchecked, s.unchecked...)
	return report
}

// close removes what the adapter wrote, even after an interrupt.
func (s *session) close(ctx context.Context) error {
	if s.monitor != nil {
		_ = s.monitor.conn.Close()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	left, err := scan(ctx, s.client, s.keys.stem)
	return errors.Join(err, remove(ctx, s.client, append(left, s.unread...)))
}

func (s *session) stored(key string) string { return s.prefix + key + s.suffix }

func (s *session) probe(ctx context.Context, ttl time.Duration) (props.Outcome, error) {
	o, err := settle(s.contract, ttl, func() (props.Outcome, error) { return s.try(ctx, s.keys.fresh(), ttl) })
	hasNoLifetime := o.State == props.Missing || o.State == props.Permanent
	if err != nil || !hasNoLifetime || !s.overwrites || ttl > 0 && s.contract.Policy(ttl) != props.Expire {
		return o, err
	}
	// On a fresh key, deleting looks like doing nothing, and KEEPTTL like no expiry.
	over, err := s.tryOverOld(ctx, ttl)
	if broken, _ := s.contract.Judge(props.Case{TTL: ttl, Outcome: over}); broken && !over.KeptOld && over.State != o.State {
		return over, err
	}
	o.KeptOld = over.KeptOld
	return o, err
}

// oldLifetime marks an existing key. No adapter would choose it by itself.
const oldLifetime = 7777777 * time.Second

// tryOverOld is try on a key that already has a value and an expiry.
func (s *session) tryOverOld(ctx context.Context, ttl time.Duration) (props.Outcome, error) {
	key := s.keys.fresh()
	if err := s.write(ctx, key, s.ordinary); err != nil {
		return props.Outcome{}, fmt.Errorf("storing an old value: %w", err)
	}
	if err := s.client.PExpire(ctx, s.stored(key), oldLifetime).Err(); err != nil {
		return props.Outcome{}, err
	}
	o, err := s.try(ctx, key, ttl)
	//ttlcheck:excuse conditionals-boundary: any margin of about an hour would do
	o.KeptOld = o.State == props.Stored && (time.Duration(o.Shortest)-oldLifetime).Abs() < time.Hour
	o.Sent = "" // it would include the old value's commands
	return o, err
}

func (s *session) write(ctx context.Context, key string, ttl time.Duration) error {
	s.unread = append(s.unread, s.stored(key))
	return s.set.call(ctx, key, ttl)
}

// try writes key through the adapter, then reads its lifetime and deletes it.
func (s *session) try(ctx context.Context, key string, ttl time.Duration) (props.Outcome, error) {
	node, err := owner(ctx, s.client, s.stored(key))
	if err != nil {
		return props.Outcome{}, err
	}
	r := reading{drift: s.drift}
	before, err := s.tickBefore(ctx, node)
	if err != nil {
		return props.Outcome{}, fmt.Errorf("reading the server's clock: %w", err)
	}
	writeErr := s.write(ctx, key, ttl)
	writeEnd := time.Now()
	s.pause()
	readStart := time.Now()
	if err := s.read(ctx, node, key, &r); err != nil {
		return props.Outcome{}, errors.Join(writeErr, fmt.Errorf("reading PTTL: %w", err))
	}
	r.before, r.least, r.most = before.milliseconds, readStart.Sub(writeEnd), time.Since(before.asked)
	s.lastTick = tick{node, readStart, r.after}
	s.unread = s.unread[:len(s.unread)-1]

	o := r.outcome()
	var commands [][]string
	if s.monitor != nil {
		if commands, err = s.monitor.commands(key); err != nil {
			return o, err
		}
	}
	if writeErr != nil {
		o, err = refusal(writeErr, ttl, s.ordinary, func(ttl time.Duration) error { return s.write(ctx, s.keys.fresh(), ttl) })
		o.Text = s.server.Redact(o.Text)
	}
	o.Key, o.Sent = key, spell(commands, key)
	return o, err
}

func (s *session) read(ctx context.Context, node redis.UniversalClient, key string, r *reading) error {
	pipe := node.Pipeline()
	if s.monitor != nil {
		pipe.Echo(ctx, endOfWrite(key))
	}
	// go-redis' PTTL returns a Duration, which holds neither -1, -2 nor the longest lifetime.
	pttl := redis.NewIntCmd(ctx, "pttl", s.stored(key))
	deadline := redis.NewIntCmd(ctx, "pexpiretime", s.stored(key))
	after := redis.NewTimeCmd(ctx, "time")
	_ = pipe.Process(ctx, pttl) // it only queues
	if s.serverClock {
		_ = pipe.BatchProcess(ctx, deadline, after)
	}
	pipe.Del(ctx, s.stored(key))
	_, err := pipe.Exec(ctx)
	r.pttl, r.deadline, r.after = pttl.Val(), deadline.Val(), after.Val().UnixMilli()
	return err
}
