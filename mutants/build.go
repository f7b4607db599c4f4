package mutants

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ttlcheck/ttlcheck/internal/proc"
	"github.com/ttlcheck/ttlcheck/internal/text"
)

// A builder compiles test binaries through -overlay, so the user's tree is never written to.
type builder struct {
	work    string
	options Options
	goflags string // as go env reports it
}

func goFlags(ctx context.Context, dir string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", "env", "GOFLAGS")
	cmd.Dir = dir
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("cannot run go: %w", err)
	}
	return strings.TrimSpace(string(output)), nil
}

// A build is a set of test binaries made from one overlay.
type build struct {
	dir      string
	overlay  string // the path of its description for the go command
	binaries map[*suite]string
}

// A compileError is the compiler's refusal of the source, and not a failure to run it.
type compileError struct{ output string }

func (e compileError) Error() string { return "the tests do not compile:" + text.Quote(e.output) }

var compilerMessage = regexp.MustCompile(`(?m)\.go:\d+(:\d+)?: `)

func (b *builder) build(ctx context.Context, files overlay, suites []*suite) (*build, error) {
	dir, err := os.MkdirTemp(b.work, "build")
	if err != nil {
		return nil, err
	}
	staged, replace := map[string]string{}, map[string]string{}
	for name, source := range files {
		copied := filepath.Join(strconv.Itoa(len(staged)), filepath.Base(name))
		staged[copied], replace[name] = source, filepath.Join(dir, copied)
	}
	description, err := json.Marshal(map[string]any{"Replace": replace})
	staged["overlay.json"] = string(description)
	if err := errors.Join(err, writeFiles(dir, staged)); err != nil {
		return nil, err
	}

	out := &build{dir: dir, overlay: filepath.Join(dir, "overlay.json"), binaries: map[*suite]string{}}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, batch := range batches(suites) {
		bin := filepath.Join(dir, "bin"+strconv.Itoa(i)) + string(filepath.Separator)
		for _, s := range batch {
			out.binaries[s] = bin + s.binaryName()
		}
		group.Go(func() error { return b.compile(ctx, out, bin, batch) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return out, nil
}

func (b *builder) compile(ctx context.Context, out *build, bin string, suites []*suite) error {
	args := append([]string{"test", "-c", "-vet=off", "-overlay", out.overlay, "-o", bin}, b.options.buildFlags()...)
	if !strings.Contains(b.goflags, "-ldflags") {
		args = append(args, "-ldflags=-s -w") // as go test links a binary that it will not keep
	}
	for _, s := range suites {
		args = append(args, s.path)
	}
	var output proc.Tail
	cmd := proc.Command(ctx, "go", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.options.Dir, &output, &output
	cmd.Env = append(cmd.Environ(), "GOTMPDIR="+out.dir) // so that an interrupted build leaves nothing
	err := proc.Run(cmd)
	switch {
	case err == nil:
		return nil
	case ctx.Err() == nil && compilerMessage.MatchString(output.String()):
		return compileError{output.String()}
	}
	return fmt.Errorf("cannot build the tests: %w%s", err, text.Quote(output.String()))
}

func (b *build) remove() { _ = os.RemoveAll(b.dir) } // the work folder's removal makes up for a failure

// batches splits suites so that no go command has to write two binaries of one name.
func batches(suites []*suite) (batches [][]*suite) {
	taken := map[string]int{}
	for _, s := range suites {
		name := strings.ToLower(s.binaryName())
		if taken[name] == len(batches) {
			batches = append(batches, nil)
		}
		batches[taken[name]] = append(batches[taken[name]], s)
		taken[name]++
	}
	return batches
}

var majorVersion = regexp.MustCompile(`/v([2-9]|[1-9][0-9]+)$`)

// binaryName is the name that go test -c chooses.
func (s *suite) binaryName() string {
	name := path.Base(majorVersion.ReplaceAllString(s.path, "")) + ".test"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return name
}

// command returns the process that runs s from a build, with the given mutant on.
func (b *builder) command(ctx context.Context, from *build, s *suite, id int, args ...string) (*exec.Cmd, error) {
	binary := from.binaries[s]
	link := filepath.Join(filepath.Dir(binary), mutantFolder+strconv.Itoa(id), filepath.Base(binary))
	if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Link(binary, link)); err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	cmd := proc.Command(ctx, link, args...)
	cmd.Dir = s.dir
	cmd.Env = append(cmd.Environ(),
		mutantVariable+"="+strconv.Itoa(id),
		// A test that builds a program of the module must get the mutant too.
		"GOFLAGS="+strings.TrimSpace(b.goflags+" "+quoteFlag("-overlay="+from.overlay)),
		// rapid must give one verdict on every run, and leave no file to sway the next.
		"RAPID_NOFAILFILE=true", "RAPID_SHRINKTIME=0s",
	)
	if seed := os.Getenv("RAPID_SEED"); seed == "" || seed == "0" {
		cmd.Env = append(cmd.Env, "RAPID_SEED=1")
	}
	return cmd, nil
}

func quoteFlag(flag string) string {
	if strings.ContainsAny(flag, " \t") {
		return `"` + flag + `"`
	}
	return flag
}
