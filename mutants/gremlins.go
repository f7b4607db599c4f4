package mutants

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	gremlinscmd "github.com/go-gremlins/gremlins/cmd"

	"github.com/ttlcheck/ttlcheck/internal/proc"
	"github.com/ttlcheck/ttlcheck/internal/text"
	"github.com/ttlcheck/ttlcheck/mutants/internal/standin"
)

// Run starts the program again as gremlins, which pins gremlins by go.mod and
// needs nothing installed. In that process the program goes no further.
func init() {
	if _, ok := os.LookupEnv(standin.Variable); !ok {
		return
	}
	if err := gremlinscmd.Execute(context.Background(), "linked into ttlcheck"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(standin.Failed)
	}
	os.Exit(0)
}

// gremlins runs the real gremlins on small staged modules, never on the user's.
type gremlins struct {
	work, self string
}

func newGremlins(work string) (*gremlins, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	standIn := filepath.Join(work, "go")
	if runtime.GOOS == "windows" { // where a symbolic link needs a privilege
		program, err := os.ReadFile(self)
		return &gremlins{work, self}, errors.Join(err, os.WriteFile(standIn+".exe", program, 0o700))
	}
	return &gremlins{work, self}, os.Symlink(self, standIn)
}

// A place is a position in a staged file.
type place struct {
	file         string
	line, column int
}

// A record is one mutant in gremlins' JSON report.
type record struct {
	place
	mutator, status string
}

// unleash runs gremlins on the staged files. With a nil desk it only lists their mutants.
func (g *gremlins) unleash(ctx context.Context, staged map[string]string, enabled []string, workers int, d *desk) ([]record, error) {
	dir, err := os.MkdirTemp(g.work, "stage")
	if err != nil {
		return nil, err
	}
	files := maps.Clone(staged)
	files["go.mod"] = "module " + standin.Module + "\n"
	files["settings.yaml"] = settings(enabled, workers, d == nil)
	if err := writeFiles(dir, files); err != nil {
		return nil, err
	}
	report := dir + ".json"
	var output proc.Tail
	cmd := proc.Command(ctx, g.self, "unleash", "--config", "settings.yaml", "--output", report)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	// It sees none of the user's environment, so no GREMLINS_ variable or user-level file can steer it.
	cmd.Env = []string{
		standin.Variable + "=" + d.address(), "PATH=" + g.work, "TMPDIR=" + g.work, "TMP=" + g.work, "GOMAXPROCS=2",
		"GORACE=atexit_sleep_ms=0", // built with -race, each stand-in would linger for a second
	}
	if err := proc.Run(cmd); err != nil {
		return nil, fmt.Errorf("gremlins failed: %w%s", err, text.Quote(output.String()))
	}
	return readRecords(report)
}

func settings(enabled []string, workers int, dryRun bool) string {
	var b strings.Builder
	// The harness keeps the time limits. The coefficient puts gremlins' own out of reach.
	fmt.Fprintf(&b, "unleash: {dry-run: %t, workers: %d, timeout-coefficient: 10000000}\nmutants:\n", dryRun, workers)
	for name := range operators {
		fmt.Fprintf(&b, "  %s: {enabled: %t}\n", name, slices.Contains(enabled, name))
	}
	return b.String()
}

func readRecords(name string) ([]record, error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil // gremlins writes no report if it finds no mutant
	}
	var report struct {
		Files []struct {
			Name      string `json:"file_name"`
			Mutations []struct {
				Type, Status string
				Line, Column int
			}
		}
	}
	if err := errors.Join(err, json.Unmarshal(data, &report)); err != nil {
		return nil, fmt.Errorf("reading gremlins' report: %w", err)
	}
	var records []record
	for _, f := range report.Files {
		for _, m := range f.Mutations {
			records = append(records, record{place{f.Name, m.Line, m.Column}, m.Type, m.Status})
		}
	}
	return records, nil
}

func writeFiles(dir string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			return err
		}
	}
	return nil
}
