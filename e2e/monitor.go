package e2e

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/ttlcheck/ttlcheck/internal/text"
)

// A monitor reads what a private server receives. go-redis' own Monitor polls
// in a busy loop, which would disturb the timing that is being measured.
type monitor struct {
	conn  net.Conn
	lines *bufio.Reader
}

// startMonitor returns nil if the server will not be watched. Verdicts do not depend on it.
func startMonitor(ctx context.Context, client redis.UniversalClient) *monitor {
	node, ok := client.(*redis.Client)
	if !ok {
		return nil
	}
	conn, err := node.Options().Dialer(ctx, node.Options().Network, node.Options().Addr)
	if err != nil {
		return nil
	}
	m := &monitor{conn, bufio.NewReader(conn)}
	_, _ = fmt.Fprint(conn, "MONITOR\r\n") // a failure shows in the answer
	if answer, _ := m.line(); answer != "+OK\r\n" {
		_ = conn.Close()
		return nil
	}
	return m
}

func (m *monitor) line() (string, error) {
	if m.lines.Buffered() == 0 {
		_ = m.conn.SetReadDeadline(time.Now().Add(5 * time.Second))
	}
	return m.lines.ReadString('\n')
}

// endOfWrite is what the checker echoes to mark where its own commands begin.
func endOfWrite(key string) string { return key + " written" }

// commands returns the arguments of each command that named key, up to [endOfWrite].
func (m *monitor) commands(key string) ([][]string, error) {
	var commands [][]string
	for {
		line, err := m.line()
		switch {
		case err != nil:
			return nil, fmt.Errorf("watching the server: %w", err)
		case strings.Contains(line, endOfWrite(key)):
			return commands, nil
		case strings.Contains(line, key):
			commands = append(commands, arguments(line))
		}
	}
}

var quotedArgument = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

func arguments(line string) []string {
	args := quotedArgument.FindAllString(line, -1)
	for i, arg := range args {
		args[i] = arg[1 : len(arg)-1]
	}
	return args
}

// spell writes commands as a person would type them, with "key" for the random name.
func spell(commands [][]string, key string) string {
	var spelt []string
	for _, args := range commands {
		words := make([]string, len(args))
		for i, arg := range args {
			words[i] = text.Line(strings.ReplaceAll(arg, key, "key"), 40)
			if i == 0 {
				words[i] = strings.ToUpper(words[i])
			}
			if words[i] == "" || strings.Contains(words[i], " ") {
				words[i] = strconv.Quote(words[i])
			}
		}
		spelt = append(spelt, strings.Join(words, " "))
	}
	return strings.Join(spelt, "; ")
}
