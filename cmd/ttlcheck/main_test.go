package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"pgregory.net/rapid"

	"github.com/ttlcheck/ttlcheck/props"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ttlcheck": main, "child": fakeChild})
}

// The scripts in testdata run the command as a user does.
func TestScripts(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	names := []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "GOPROXY", "GOTOOLCHAIN"}
	values, err := exec.CommandContext(t.Context(), "go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{"check", "mutate"} {
		t.Run(dir, func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{
				Dir:           filepath.Join("testdata", dir),
				UpdateScripts: os.Getenv("UPDATE") != "",
				Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "await": await, "tidy": tidy},
				Setup: func(env *testscript.Env) error {
					for i, value := range strings.Split(string(values), "\n")[:len(names)] {
						env.Setenv(names[i], value)
					}
					if _, err := exec.LookPath("redis-server"); err != nil {
						env.Setenv("TTLCHECK_REDIS", "embedded")
					}
					env.Setenv("HOME", os.Getenv("HOME"))
					env.Setenv("ROOT", root)
					env.Setenv("GORACE", "atexit_sleep_ms=0")
					return nil
				},
			})
		})
	}
}

// exits runs a command and wants the given exit code. It also wants no process
// left behind, and no file touched but those named report*.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	before, code := tree(ts), 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if ts.Check(err); fmt.Sprint(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	if after := tree(ts); !maps.Equal(before, after) {
		ts.Fatalf("the files changed from %v to %v", slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)))
	}
	tidy(ts, false, nil)
}

func tree(ts *testscript.TestScript) map[string]string {
	files := map[string]string{}
	ts.Check(filepath.WalkDir(ts.Getenv("WORK"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), "report") {
			files[path] = ts.ReadFile(path)
		}
		return err
	}))
	return files
}

// tidy fails if the script has left a temporary folder, or a process where /proc shows them.
func tidy(ts *testscript.TestScript, _ bool, _ []string) {
	if left, _ := filepath.Glob(filepath.Join(ts.Getenv("TMPDIR"), "ttlcheck-*")); len(left) > 0 {
		ts.Fatalf("left behind: %v", left)
	}
	eventually(ts, "a process is left behind", func() bool {
		links, _ := filepath.Glob("/proc/*/cwd")
		return !slices.ContainsFunc(links, func(link string) bool {
			dir, _ := os.Readlink(link)
			return strings.HasPrefix(dir+"/", ts.Getenv("WORK")+"/")
		})
	})
}

// await waits for a file that a background command writes.
func await(ts *testscript.TestScript, _ bool, args []string) {
	eventually(ts, "there is no "+args[0], func() bool {
		_, err := os.Stat(ts.MkAbs(args[0]))
		return err == nil
	})
}

func eventually(ts *testscript.TestScript, complaint string, done func() bool) {
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			ts.Fatalf("%s", complaint)
		}
	}
}

func TestParseDuration(t *testing.T) {
	for s, want := range map[string]time.Duration{
		"ms": time.Millisecond, "60s\r\n": time.Minute, "1.5d": 36 * time.Hour, "d": 24 * time.Hour, "0": 0,
		"": -1, "60": -1, "1w": -1, "1h2d": -1, "200000d": -1,
	} {
		if got, err := parseDuration(s); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("parseDuration(%q) = %v, %v, want %v", s, got, err, want)
		}
	}
}

func FuzzParseCount(f *testing.F) {
	for _, seed := range []string{"2", "-0", "+7", "2.0", "1e-9", "NaN", "1,5", "error", "error: no", "errors", "", "2 s", "0x2", "٢", "99999999999999999999"} {
		f.Add(seed)
	}
	near := rapid.StringMatching(`(error)?[+-]?\d{0,21}[.,e: ]?.{0,2}`)
	for seed := range 500 {
		f.Add(near.Example(seed))
	}
	digits := regexp.MustCompile(`\A[+-]?[0-9]+\z`)
	f.Fuzz(func(t *testing.T, answer string) {
		o, ok := parseCount(answer)
		if counted := ok && o.State == props.Counted; counted != digits.MatchString(answer) {
			t.Fatalf("%q is read as %+v, %v", answer, o, ok)
		} else if counted && o.Text == "" && strings.TrimLeft(answer, "+-0") != strings.TrimLeft(fmt.Sprint(o.Count), "-0") {
			t.Fatalf("%q is read as %d", answer, o.Count)
		}
		if ok && strings.HasPrefix(o.String(), "fails") != strings.HasPrefix(answer, "error") {
			t.Fatalf("%q is read as %v", answer, o)
		}
	})
}
