// Package docs holds the manual, and the tests that keep it true.
package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n\\$ (.*?)```")
	spaces       = regexp.MustCompile(` +`)
)

// TestOutput runs the commands in each console block, from the root of the checkout.
func TestOutput(t *testing.T) {
	bin := t.TempDir()
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", bin, "../cmd/ttlcheck").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	pages, _ := filepath.Glob("*.md")
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range consoleBlock.FindAllStringSubmatch(string(text), -1) {
			dir := ".."
			for step := range strings.SplitSeq(block[1], "\n$ ") {
				command, want, _ := strings.Cut(step, "\n")
				if to, ok := strings.CutPrefix(command, "cd "); ok {
					dir = filepath.Join(dir, to)
					continue
				}
				argv := strings.Fields(command)
				if argv[0] == "ttlcheck" {
					argv[0] = filepath.Join(bin, argv[0])
				}
				t.Run(command, func(t *testing.T) { compare(t, dir, argv, want) })
			}
		}
	}
}

func compare(t *testing.T, dir string, argv []string, want string) {
	for word, program := range map[string]string{"make": "make", "python3": "python3", "node": "node", "store": "redis-server"} {
		if _, err := exec.LookPath(program); err != nil && strings.Contains(t.Name(), word) && os.Getenv("CI") == "" {
			t.Skip("needs", program)
		}
	}
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "TTLCHECK_REDIS=local", "MAKEFLAGS=--no-print-directory", "GITHUB_ACTIONS=")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	got, err := cmd.Output()
	pattern := strings.ReplaceAll(regexp.QuoteMeta(spaces.ReplaceAllString(strings.TrimSpace(want), " ")), "…", ".*")
	if !regexp.MustCompile(`(?s)^` + pattern + `\n$`).Match(spaces.ReplaceAll(got, []byte(" "))) {
		t.Errorf("got (%v):\n%s%s\nwant:\n%s", err, got, &stderr, want)
	}
}
