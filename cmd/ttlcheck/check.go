package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/ttlcheck/ttlcheck/e2e"
	"github.com/ttlcheck/ttlcheck/e2e/redistest"
	"github.com/ttlcheck/ttlcheck/internal/text"
	"github.com/ttlcheck/ttlcheck/props"
)

// A checkCommand holds a child process to a contract.
type checkCommand struct {
	name, help string
	needsRedis bool
	check      func(context.Context, *child, e2e.Server, props.Contract, props.Options) props.Report
}

var funcCommand = checkCommand{
	name: "func",
	help: `Usage: ttlcheck func [flags] -- command...

Checks a conversion. The command reads a TTL in nanoseconds from each line, and
answers with a line: the count, or "error <text>".

Example:
  ttlcheck func -- python3 seconds.py
`,
	check: func(ctx context.Context, child *child, _ e2e.Server, c props.Contract, o props.Options) props.Report {
		return props.Examine(func(ttl time.Duration) (props.Outcome, error) { return child.convert(ctx, ttl) }, c, o)
	},
}

var storeCommand = checkCommand{
	name: "store",
	help: `Usage: ttlcheck store [flags] -- command...

Checks an adapter by PTTL. The command gets REDIS_URL in its environment, reads
"set <key> <nanoseconds>" from each line, and answers "ok" or "error <text>".

The server is the one at REDIS_URL, or else one that ttlcheck starts.

Example:
  ttlcheck store -unit 1ms -zero expire -negative expire -- node adapter.js
`,
	needsRedis: true,
	check: func(ctx context.Context, child *child, server e2e.Server, c props.Contract, o props.Options) props.Report {
		return e2e.Verify(ctx, server, child.set, c, o)
	},
}

var watchCommand = checkCommand{
	name: "watch",
	help: `Usage: ttlcheck watch [flags] -- command...

Checks the lifetime that a reader sees, on any store, in about five seconds. The
command answers "set <key> <nanoseconds>" with "ok" or "error <text>", and
"get <key>" with "hit" or "miss".

Example:
  ttlcheck watch -late 1.1s -- ./memcached-adapter
`,
	check: func(ctx context.Context, child *child, _ e2e.Server, c props.Contract, o props.Options) props.Report {
		return e2e.Observe(ctx, child.set, child.get, c, o)
	},
}

func (cmd checkCommand) run(ctx context.Context, args []string) (int, error) {
	var (
		contract props.Contract
		options  props.Options
		files    reportFiles
		timeout  = 10 * time.Second
	)
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	contractFlags(flags, &contract)
	files.flags(flags)
	flags.Func("checks", "the `number` of TTLs to generate after the fixed ones", func(s string) (err error) {
		if options.Checks, err = strconv.Atoi(s); err != nil || options.Checks < 1 {
			return errors.New("want a whole number from 1")
		}
		return nil
	})
	flags.Uint64Var(&options.Seed, "seed", 0, "the `number` that fixes the generated TTLs (default random)")
	positiveFlag(flags, &timeout, "timeout", "the `duration` to wait for each answer (default 10s)")
	if err := parse(flags, cmd.help, args); err != nil {
		return 0, err
	}
	if flags.NArg() == 0 {
		return 0, fmt.Errorf("nothing to check: name a command, as in ttlcheck %s -- ./program", cmd.name)
	}
	if err := contract.Validate(); err != nil {
		return 0, err
	}
	if err := files.clear(); err != nil {
		return 0, err
	}

	report, err := cmd.checkChild(ctx, flags.Args(), timeout, contract, options)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		server := report.Server
		report = props.CouldNotTell(contract, err)
		report.Server = server
	}
	out, code := os.Stdout, exitCodes[report.Verdict]
	if code == couldNotCheck {
		out = os.Stderr
	}
	_, _ = fmt.Fprintln(out, text.Plain(reportText(report)))
	return code, files.write(reportJSON(report), reportMarkdown(report))
}

func (cmd checkCommand) checkChild(ctx context.Context, argv []string, timeout time.Duration, c props.Contract, o props.Options) (props.Report, error) {
	server := e2e.Server{URL: os.Getenv("REDIS_URL")}
	if cmd.needsRedis {
		started, stop, err := redistest.Start(ctx)
		if err != nil {
			return props.Report{}, err
		}
		defer stop()
		server = started
	}
	child, err := startChild(ctx, argv, server.URL, timeout)
	if err != nil {
		return props.Report{}, err
	}
	report := cmd.check(ctx, child, server, c, o)
	if child.failure != nil && len(report.Cases) > 0 {
		err = child.failure // it came while tidying up, which the check does not report
	}
	return report, errors.Join(err, child.stop())
}
