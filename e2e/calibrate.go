package e2e

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ttlcheck/ttlcheck/props"
)

// calibrate learns where the adapter puts a key, so that a key which is
// elsewhere is never called missing.
func (s *session) calibrate(ctx context.Context) error {
	ttls := ordinaryTTLs(s.contract)
	s.ordinary = ttls[0]
	var failure error
	for _, ttl := range ttls {
		key := s.keys.fresh()
		err := s.write(ctx, key, ttl)
		if err == nil {
			s.ordinary = ttl
			return s.locate(ctx, key)
		}
		if unavailable(err, ttl) {
			return err
		}
		failure = err
	}
	if _, ok := errors.AsType[panicked](failure); ok || badExpiry.MatchString(failure.Error()) {
		return nil // the cases will show it as a fault
	}
	return fmt.Errorf("the adapter fails for every ordinary TTL: %w", failure)
}

func (s *session) locate(ctx context.Context, key string) error {
	names, err := s.namesOf(ctx, key)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return s.locateByCommand(ctx, key)
	}
	s.prefix, s.suffix, _ = strings.Cut(names[0], key)
	for _, other := range names[1:] {
		s.unchecked = append(s.unchecked, fmt.Sprintf("the adapter's other key, %q", strings.ReplaceAll(other, key, "key")))
	}

	// Another key with another TTL shows whether the name depends on either.
	ttl := s.ordinary / 2
	if s.contract.Policy(ttl) != props.Clamp {
		ttl = s.ordinary
	}
	second, err := s.try(ctx, s.keys.fresh(), ttl)
	if err != nil {
		return err
	}
	if second.State == props.Missing {
		if moved, err := scan(ctx, s.client, second.Key); err != nil || len(moved) > len(names)-1 {
			return errors.Join(err, fmt.Errorf("the adapter stored %q, but adds something else to each key", names[0]))
		}
	}

	over, err := s.tryOverOld(ctx, s.ordinary)
	s.overwrites = err == nil && !over.KeptOld && over.State != props.Rejected
	if !s.overwrites && s.dropsOrKeeps() {
		s.unchecked = append(s.unchecked, "what happens to an existing key, since the adapter does not replace one")
	}
	if err != nil && unavailable(err, s.ordinary) {
		return err
	}
	return nil // a lock refuses a key that exists
}

func (s *session) dropsOrKeeps() bool {
	c := s.contract
	for _, policy := range []props.Policy{c.Zero, c.Negative, c.UnderMin} {
		if policy == props.Expire || policy == props.Persist {
			return true
		}
	}
	return false
}

func (s *session) namesOf(ctx context.Context, key string) ([]string, error) {
	n, err := s.client.Exists(ctx, key).Result()
	if err != nil || n == 1 {
		return []string{key}, err
	}
	names, err := scan(ctx, s.client, key)
	if err != nil {
		return nil, fmt.Errorf("looking for the adapter's key: %w", err)
	}
	return names, nil
}

// locateByCommand finds a key that was written and at once lost.
func (s *session) locateByCommand(ctx context.Context, key string) error {
	notFound := fmt.Errorf("the adapter reported success, but no key containing %q is on %v: "+
		"it writes nothing, writes to another server or database, or disguises the key", key, s.server)
	if s.monitor == nil {
		return notFound
	}
	if err := s.client.Echo(ctx, endOfWrite(key)).Err(); err != nil {
		return err
	}
	commands, err := s.monitor.commands(key)
	if err != nil {
		return err
	}
	if strings.Contains(strings.ReplaceAll(s.client.Info(ctx, "keyspace").Val(), "db0:", ""), "db") {
		return notFound // it may be in that other database
	}
	for _, args := range commands {
		if setsExpiry.MatchString(args[0]) {
			var named bool
			if s.prefix, s.suffix, named = strings.Cut(args[1], key); named {
				return nil
			}
		}
	}
	return notFound
}

var setsExpiry = regexp.MustCompile(`(?i)^p?(set|setex|expire|expireat)$`)
