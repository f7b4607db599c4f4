package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ttlcheck/ttlcheck/internal/text"
	"github.com/ttlcheck/ttlcheck/mutants"
)

const mutateHelp = `Usage: ttlcheck mutate [flags] [packages]

Asks whether the tests would notice a wrong TTL conversion. It mutates the
functions that convert durations, in ./... by default, and fails if a mutant
survives. Your files are never written to.

Example:
  ttlcheck mutate -markdown mutants.md ./cache/...
`

func mutate(ctx context.Context, args []string) (int, error) {
	var (
		o     mutants.Options
		files reportFiles
	)
	flags := flag.NewFlagSet("mutate", flag.ContinueOnError)
	files.flags(flags)
	flags.BoolVar(&o.All, "all", false, "give every function gremlins' operators, not only the conversions")
	flags.Func("files", "mutate only the files whose path matches `regexp`", func(s string) (err error) {
		o.Files, err = regexp.Compile(s)
		return err
	})
	flags.StringVar(&o.Run, "run", "", "run only the tests that match `regexp`, as go test does")
	flags.StringVar(&o.Skip, "skip", "", "skip the tests that match `regexp`, as go test does")
	flags.BoolVar(&o.Short, "short", false, "tell long tests to skip themselves, as go test does")
	flags.StringVar(&o.Tags, "tags", "", "build `tags`, as go test takes them")
	listFlag(flags, &o.Tests, "tests", "the `packages` whose tests judge, separated by commas (default all that depend on the mutant)")
	listFlag(flags, &o.Require, "require", "`functions` that must yield the four core TTL mutants, separated by commas")
	positiveFlag(flags, &o.Timeout, "timeout", "the `duration` after which tests count as hung (default 5s and ten times their usual time)")
	verbose := flags.Bool("v", false, "list every mutant")
	// Like go test, it takes flags after the packages too.
	for len(args) > 0 {
		if err := parse(flags, mutateHelp, args); err != nil {
			return 0, err
		}
		if args = flags.Args(); len(args) > 0 {
			o.Packages, args = append(o.Packages, args[0]), args[1:]
		}
	}
	if err := files.clear(); err != nil {
		return 0, err
	}

	var stopProgress func()
	o.EveryKiller = files.markdown != ""
	o.Progress, stopProgress = showProgress()
	result, err := mutants.Run(ctx, o)
	stopProgress()
	if err != nil {
		return 0, errors.Join(err, files.write(nil, "### ttlcheck mutate\n\ncould not tell\n\n"+text.Block(err.Error())))
	}
	fmt.Print(result.Text(*verbose))
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		fmt.Print(result.Annotations(os.Getenv("GITHUB_WORKSPACE")))
	}
	return exitCodes[result.Verdict()], files.write(result, result.Markdown())
}

func listFlag(flags *flag.FlagSet, list *[]string, name, usage string) {
	flags.Func(name, usage, func(s string) error {
		items := strings.Fields(strings.ReplaceAll(s, ",", " "))
		if *list = append(*list, items...); len(items) == 0 {
			return errors.New("want at least one name")
		}
		return nil
	})
}

// showProgress prints a line every few seconds, so a short run prints none.
func showProgress() (update func(done, total int), stop func()) {
	var state atomic.Value
	state.Store("building and running the tests")
	stopped, ticker := make(chan struct{}), time.NewTicker(5*time.Second)
	go func() {
		for {
			select {
			case <-ticker.C:
				fmt.Fprintln(os.Stderr, "ttlcheck:", state.Load())
			case <-stopped:
				return
			}
		}
	}()
	update = func(done, total int) { state.Store(fmt.Sprintf("%d of %d mutants judged", done, total)) }
	return update, func() { stopped <- struct{}{} }
}
