//go:build linux

package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/tools/txtar"
)

// stockSettings gives gremlins every core, and time enough that it misjudges no survivor.
const stockSettings = "unleash: {workers: 0, timeout-coefficient: 20}\n"

func mutation() {
	work := must(os.MkdirTemp("", "ttlcheck-bench-"))
	defer func() { check(os.RemoveAll(work)) }()

	fixture := must(txtar.FS(must(txtar.ParseFile("bench/testdata/ttl.txtar"))))
	for _, packages := range []int{1, 10} {
		dir := filepath.Join(work, fmt.Sprint("copies", packages))
		for i := range packages {
			check(os.CopyFS(filepath.Join(dir, fmt.Sprint("p", i), "ttl"), fixture))
		}
		compare(fmt.Sprintf("%d × a TTL package", packages), dir, "p*/ttl/ttl.go")
	}

	// Code that was not written for this benchmark, at the version that go.mod pins.
	const public = "github.com/docker/go-units"
	source := strings.TrimSpace(run(".", nil, "go", "list", "-m", "-f", "{{.Dir}}", public).output)
	check(os.CopyFS(filepath.Join(work, "public", "units"), os.DirFS(source)))
	check(os.RemoveAll(filepath.Join(work, "public", "units", "go.mod")))
	compare(public, filepath.Join(work, "public"), "units/size.go")

	checkout := filepath.Join(work, "checkout")
	for name := range strings.Lines(run(".", nil, "git", "ls-files").output) {
		name = strings.TrimSpace(name)
		write(filepath.Join(checkout, name), string(must(os.ReadFile(name))))
	}
	row("`make mutate` after an edit", median(5, func() time.Duration {
		edit(checkout, "normalize/normalize.go")
		return run(checkout, nil, "make", "mutate").took
	}), "")
}

var (
	ourCount   = regexp.MustCompile(`(\d+) mutants`)
	stockCount = regexp.MustCompile(`(?m)^ *(KILLED|LIVED|TIMED OUT|NOT VIABLE) `)
)

// compare times both tools on every operator mutant of the module in dir.
func compare(name, dir, sources string) {
	_, operators, _ := strings.Cut(string(must(os.ReadFile(".gremlins.yaml"))), "\nmutants:")
	write(filepath.Join(dir, ".gremlins.yaml"), stockSettings+"mutants:"+operators)
	write(filepath.Join(dir, "go.mod"), "module bench\n\ngo 1.26\n\nrequire pgregory.net/rapid v1.3.0\n")
	write(filepath.Join(dir, "go.sum"), string(must(os.ReadFile("go.sum"))))
	bin := must(filepath.Abs("bin"))
	env := []string{"GOFLAGS=-count=1 -vet=off -buildvcs=false", "RAPID_SEED=1", "RAPID_NOFAILFILE=true", "RAPID_SHRINKTIME=0s"}

	var ours process
	took := median(3, func() time.Duration {
		edit(dir, sources)
		ours = run(dir, env, filepath.Join(bin, "ttlcheck"), "mutate", "-all")
		return ours.took
	})
	edit(dir, sources)
	stock := run(dir, env, filepath.Join(bin, "gremlins"), "unleash")
	counts := ourCount.FindAllStringSubmatch(ours.output, -1)
	if counts == nil {
		log.Fatal(ours.output)
	}
	versus("`ttlcheck mutate -all`, "+name, took, fmt.Sprintf(" for %s mutants, %d MiB", counts[len(counts)-1][1], ours.memory),
		fmt.Sprintf("stock gremlins, %d mutants", len(stockCount.FindAllString(stock.output, -1))), stock.took)
}

// edit changes the code of each file, so that nothing compiled from it can be reused.
func edit(dir, pattern string) {
	for _, name := range must(filepath.Glob(filepath.Join(dir, pattern))) {
		write(name, fmt.Sprintf("%s\nvar Edit%d = true\n", must(os.ReadFile(name)), time.Now().UnixNano()))
	}
}

func write(name, content string) {
	check(os.MkdirAll(filepath.Dir(name), 0o700))
	check(os.WriteFile(name, []byte(content), 0o600))
}
