// Command ttlcheck checks code that turns a TTL into the expiry that a store takes.
//
// Run it without arguments for the list of commands.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/redis/go-redis/v9/logging"

	"github.com/ttlcheck/ttlcheck/internal/text"
	"github.com/ttlcheck/ttlcheck/props"
)

// The exit codes.
const (
	sound         = 0
	faulty        = 1
	couldNotCheck = 2
)

var exitCodes = map[props.Verdict]int{props.Sound: sound, props.Faulty: faulty, props.Unknown: couldNotCheck}

const usage = `ttlcheck checks code that turns a TTL into the expiry that a store takes.

  ttlcheck func   [flags] -- command...   check a conversion, in any language
  ttlcheck store  [flags] -- command...   check an adapter by PTTL on real Redis
  ttlcheck watch  [flags] -- command...   check what a reader sees, on any store
  ttlcheck mutate [flags] [packages]      check that Go tests notice wrong rounding
  ttlcheck version

Examples:
  ttlcheck func -- python3 seconds.py
  ttlcheck store -unit 1ms -zero expire -negative expire -- node adapter.js
  ttlcheck watch -late 1.1s -- ./memcached-adapter
  ttlcheck mutate ./...

Exit status: 0 sound, 1 a fault or a surviving mutant, 2 could not check.
Run "ttlcheck help <command>" for a command's flags.
`

func main() {
	logging.Disable() // go-redis would log what the report already says

	ctx, interrupt := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	// With SIGPIPE caught, a closed terminal cannot end us before we have cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		interrupt(errors.New("interrupted"))
	}()

	code, err := run(ctx, os.Args[1:])
	switch {
	case errors.Is(err, flag.ErrHelp):
		code = sound
	case err != nil:
		fmt.Fprintln(os.Stderr, text.Plain("ttlcheck: "+err.Error()))
		code = couldNotCheck
	}
	os.Exit(code)
}

func run(ctx context.Context, args []string) (int, error) {
	if len(args) == 0 {
		fmt.Fprint(os.Stderr, usage)
		return couldNotCheck, nil
	}
	switch name, args := args[0], args[1:]; name {
	case "func":
		return funcCommand.run(ctx, args)
	case "store":
		return storeCommand.run(ctx, args)
	case "watch":
		return watchCommand.run(ctx, args)
	case "mutate":
		return mutate(ctx, args)
	case "version", "-version", "--version":
		fmt.Println("ttlcheck", version())
	case "help", "-h", "-help", "--help":
		if len(args) > 0 {
			return run(ctx, []string{args[0], "-h"})
		}
		fmt.Print(usage)
	default:
		return 0, fmt.Errorf("unknown command %q, want func, store, watch, mutate, version or help", name)
	}
	return sound, nil
}

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "(unknown)"
	}
	return fmt.Sprintf("%s, built with %s", info.Main.Version, info.GoVersion)
}
