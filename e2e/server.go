package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

// A Server is a Redis or Valkey to check on. Package redistest finds or starts
// one; for a server of your own, URL is enough. It may be a node of a cluster.
type Server struct {
	URL string // as in redis://:password@host:port/0

	Origin    string // where it came from, for the verdict
	Private   bool   // it was started for this check, so its commands may be watched
	Simulated bool   // it only imitates Redis
}

// String returns the server's address without its password.
func (s Server) String() string {
	if u, err := url.Parse(s.URL); err == nil && u.Hostname() != "" {
		return u.Host
	}
	return "the server"
}

// Redact returns text with the server's password masked.
func (s Server) Redact(text string) string {
	u, err := url.Parse(s.URL)
	if err != nil {
		return text
	}
	password, _ := u.User.Password()
	if password == "" {
		return text
	}
	_, credentials, _ := strings.Cut(s.URL[:strings.LastIndex(s.URL, "@")], "//")
	_, asWritten, _ := strings.Cut(credentials, ":")
	quoted := fmt.Sprintf("%q", password)
	return strings.NewReplacer(asWritten, "xxxxx", password, "xxxxx", quoted[1:len(quoted)-1], "xxxxx").Replace(text)
}

// Connect returns a client that has reached the server: a cluster client if
// the server is a node of one. It never sends a command twice.
func (s Server) Connect(ctx context.Context) (redis.UniversalClient, error) {
	options, err := s.options()
	if err != nil {
		return nil, err
	}
	node := redis.NewClient(options)
	if err := node.Ping(ctx).Err(); err != nil {
		_ = node.Close()
		return nil, fmt.Errorf("cannot reach Redis at %v: %s", s, s.Redact(err.Error()))
	}
	if !strings.Contains(node.Info(ctx, "cluster").Val(), "cluster_enabled:1") {
		return node, nil
	}
	_ = node.Close()
	return redis.NewClusterClient(&redis.ClusterOptions{
		Addrs:                 []string{options.Addr},
		Username:              options.Username,
		Password:              options.Password,
		TLSConfig:             options.TLSConfig,
		MaxRetries:            -1,
		ContextTimeoutEnabled: true,
	}), nil
}

// options never passes on a parser's error, which may quote the password.
func (s Server) options() (*redis.Options, error) {
	const example = "redis://:password@host:port/0"
	u, err := url.Parse(s.URL)
	switch {
	case err != nil || u.Fragment != "" || strings.Contains(u.Path+u.RawQuery, "@") && u.Scheme != "unix":
		return nil, errors.New("the Redis URL is malformed: want " + example + ", with special characters in the password percent-encoded")
	case u.Scheme != "unix" && (u.Hostname() == "" || u.Port() == ""):
		return nil, errors.New("the Redis URL must name a scheme, a host and a port, as in " + example)
	}
	options, err := redis.ParseURL(s.URL)
	if err != nil {
		return nil, errors.New("the Redis URL has an unknown scheme, database or option: want " + example)
	}
	options.MaxRetries, options.DialerRetries, options.ContextTimeoutEnabled = -1, 1, true
	options.DialTimeout = cmp.Or(options.DialTimeout, 3*time.Second)
	return options, nil
}

// describe names the server for a verdict, as in "Redis 7.4.7 (started from PATH)".
func (s Server) describe(ctx context.Context, client redis.UniversalClient) string {
	origin := cmp.Or(s.Origin, s.String())
	if s.Simulated {
		return "a simulated Redis (" + origin + ")"
	}
	info := redis.NewInfoCmd(ctx, "info", "server")
	_ = client.Process(ctx, info) // a server that hides INFO goes by its address
	name := strings.TrimSpace("Redis " + info.Item("Server", "redis_version"))
	if version := info.Item("Server", "valkey_version"); version != "" {
		name = "Valkey " + version
	}
	if _, ok := client.(*redis.ClusterClient); ok {
		name += " cluster"
	}
	return name + " (" + origin + ")"
}
