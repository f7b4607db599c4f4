package mutants

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// gremlins can only swap operators, so each mutant gets a switch with one
// operator in it. gremlins flips a switch and calls "go test". This program
// stands in for go, sees which switch is on, and asks the harness for the
// result of the real tests.
const (
	stageModule = "stage"
	switchOff   = "func _() bool { return 0 != 0 }"
	switchOn    = "func _() bool { return 0 == 0 }"

	// switchesPerFile keeps a flip cheap, since gremlins prints the whole file for each.
	switchesPerFile = 50
	headerLines     = 2
)

// The exit codes of go test as gremlins reads them, and what it then records.
var recorded = []string{0: "LIVED", 1: "KILLED", 2: "NOT VIABLE"}

func exitCode(s status) int {
	switch {
	case s.caught():
		return 1
	case s == notViable:
		return 2
	}
	return 0
}

func switchPlace(i int) (file string, line int) {
	return fmt.Sprintf("s%05d/switches.go", i/switchesPerFile), headerLines + 1 + i%switchesPerFile
}

// drive has gremlins switch each mutant on in turn, and calls test with it.
// It fails unless gremlins' own report agrees with every result.
func (g *gremlins) drive(ctx context.Context, mutants []*mutant, workers int, test func(context.Context, *mutant) error) error {
	staged := map[string]string{}
	for i := range mutants {
		file, _ := switchPlace(i)
		if staged[file] == "" {
			staged[file] = "package " + path.Dir(file) + "\n\n"
		}
		staged[file] += switchOff + "\n"
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	d := &desk{listener: listener, password: rand.Text(), mutants: mutants, test: test, tested: map[int]bool{}}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return d.serve(ctx, group) })
	var records []record
	group.Go(func() (err error) {
		records, err = g.unleash(ctx, staged, []string{"conditionals-negation"}, workers, d)
		return errors.Join(err, listener.Close())
	})
	if err := group.Wait(); err != nil {
		return err
	}
	return agree(mutants, records, d.tested)
}

func agree(mutants []*mutant, records []record, tested map[int]bool) error {
	statuses := map[place]string{}
	for _, r := range records {
		statuses[place{file: r.file, line: r.line}] = r.status
	}
	for i, m := range mutants {
		file, line := switchPlace(i)
		if got, want := statuses[place{file: file, line: line}], recorded[exitCode(m.status)]; !tested[i] || got != want {
			return fmt.Errorf("gremlins recorded %q for mutant %d (%s), which does not match the tests", got, m.id, m.rule)
		}
	}
	return nil
}

// A desk takes the questions of the stand-ins for go.
type desk struct {
	listener net.Listener
	password string
	mutants  []*mutant
	test     func(context.Context, *mutant) error

	mu     sync.Mutex
	tested map[int]bool
}

func (d *desk) address() string {
	if d == nil {
		return "none"
	}
	return d.listener.Addr().String() + " " + d.password
}

func (d *desk) serve(ctx context.Context, group *errgroup.Group) error {
	for {
		conn, err := d.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil
		} else if err != nil {
			return err
		}
		group.Go(func() error { return d.answer(ctx, conn) })
	}
}

func (d *desk) answer(ctx context.Context, conn net.Conn) error {
	defer func() { _ = conn.Close() }()
	_ = conn.SetReadDeadline(time.Now().Add(10 * time.Second))
	var (
		password string
		i        int
	)
	if _, _ = fmt.Fscanln(conn, &i, &password); password != d.password {
		return nil // not one of ours
	}
	if err := d.test(ctx, d.mutants[i]); err != nil {
		return err
	}
	d.mu.Lock()
	d.tested[i] = true
	d.mu.Unlock()
	_, err := fmt.Fprintln(conn, exitCode(d.mutants[i].status))
	return err
}

// standInForGo answers the three go commands that gremlins runs.
func standInForGo(harness string, args []string) (code int, err error) {
	if slices.Equal(args, []string{"mod", "download"}) {
		return 0, nil
	}
	if i := slices.Index(args, "-coverprofile"); i >= 0 {
		return 0, coverEverything(args[i+1])
	}
	var first int
	dir := path.Base(args[len(args)-1])
	if _, err := fmt.Sscanf(dir, "s%d", &first); err != nil {
		return 0, fmt.Errorf("unexpected command: go %q", args)
	}
	switches, err := os.ReadFile(filepath.Join(dir, "switches.go"))
	before, _, on := strings.Cut(strings.Join(strings.Fields(string(switches)), " "), switchOn)
	if !on {
		return 0, errors.Join(err, errors.New("no switch is on"))
	}
	address, password, _ := strings.Cut(harness, " ")
	conn, err := new(net.Dialer).DialContext(context.Background(), "tcp", address)
	if err != nil {
		return 0, err
	}
	if _, err := fmt.Fprintln(conn, first*switchesPerFile+strings.Count(before, switchOff), password); err != nil {
		return 0, err
	}
	_, err = fmt.Fscanln(conn, &code)
	return code, err
}

// coverEverything writes a profile in which every switch counts as covered, so that gremlins skips none.
func coverEverything(profile string) error {
	files, err := filepath.Glob("s*/switches.go")
	lines := "mode: set\n"
	for _, file := range files {
		lines += fmt.Sprintf("%s/%s:1.1,%d.1 1 1\n", stageModule, filepath.ToSlash(file), headerLines+switchesPerFile+1)
	}
	return errors.Join(err, os.WriteFile(profile, []byte(lines), 0o600))
}
