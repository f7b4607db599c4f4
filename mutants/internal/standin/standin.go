// Package standin is the go command that gremlins calls.
//
// gremlins can only swap operators, so each mutant gets a switch with one
// operator in it. gremlins flips a switch and runs "go test". The stand-in sees
// which switch is on, and asks the harness for the result of the real tests.
package standin

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Variable is set for gremlins and its children. It holds the address at which
// the harness takes their questions, and the word that admits them.
const Variable = "TTLCHECK_GREMLINS"

// Module is the path of the module that holds the switches.
const Module = "stage"

// Failed is an exit code that gremlins reads as LIVED, so that a failure here is never a kill.
const Failed = 3

const (
	off = "func _() bool { return 0 != 0 }"
	on  = "func _() bool { return 0 == 0 }"

	// perFile keeps a flip cheap, since gremlins prints the whole file for each.
	perFile     = 50
	headerLines = 2
)

// The program starts as the stand-in once for every mutant. Doing the job here,
// in a package with few imports, skips the start-up of all the larger ones.
func init() {
	harness, ok := os.LookupEnv(Variable)
	if !ok || slices.Contains(os.Args, "unleash") {
		return
	}
	code, err := answer(harness, os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = Failed
	}
	os.Exit(code)
}

// Place returns where switch i is.
func Place(i int) (file string, line int) {
	return fmt.Sprintf("s%05d/switches.go", i/perFile), headerLines + 1 + i%perFile
}

// Switches returns the files that hold n switches.
func Switches(n int) map[string]string {
	files := map[string]string{}
	for i := 0; i < n; i += perFile {
		file, _ := Place(i)
		files[file] = "package " + path.Dir(file) + "\n\n" + strings.Repeat(off+"\n", min(perFile, n-i))
	}
	return files
}

// answer serves the three go commands that gremlins runs.
func answer(harness string, args []string) (code int, err error) {
	if slices.Equal(args, []string{"mod", "download"}) {
		return 0, nil
	}
	if i := slices.Index(args, "-coverprofile"); i >= 0 {
		return 0, coverEverything(args[i+1])
	}
	var first int
	dir := path.Base(strings.Join(args, "/"))
	if _, err := fmt.Sscanf(dir, "s%d", &first); err != nil {
		return 0, fmt.Errorf("unexpected command: go %q", args)
	}
	switches, err := os.ReadFile(filepath.Join(dir, "switches.go"))
	before, _, found := strings.Cut(strings.Join(strings.Fields(string(switches)), " "), on)
	if !found {
		return 0, errors.Join(err, errors.New("no switch is on"))
	}
	address, password, _ := strings.Cut(harness, " ")
	conn, err := new(net.Dialer).DialContext(context.Background(), "tcp", address)
	if err != nil {
		return 0, err
	}
	if _, err := fmt.Fprintln(conn, first*perFile+strings.Count(before, off), password); err != nil {
		return 0, err
	}
	_, err = fmt.Fscanln(conn, &code)
	return code, err
}

// coverEverything writes a profile in which every switch counts as covered, so that gremlins skips none.
func coverEverything(profile string) error {
	files, err := filepath.Glob("s*/switches.go")
	lines := []byte("mode: set\n")
	for _, file := range files {
		lines = fmt.Appendf(lines, "%s/%s:1.1,%d.1 1 1\n", Module, filepath.ToSlash(file), headerLines+perFile+1)
	}
	return errors.Join(err, os.WriteFile(profile, lines, 0o600))
}
