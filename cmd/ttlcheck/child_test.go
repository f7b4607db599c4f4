package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/ttlcheck/ttlcheck/normalize"
)

// fakeChild speaks all three protocols rightly, but for what its flags ask.
func fakeChild() {
	var (
		flags  = flag.NewFlagSet("child", flag.ExitOnError)
		at     = flags.Duration("at", 1400*time.Millisecond, "the TTL at which to misbehave")
		say    = flags.String("say", "", "the answer there, as a Go string with $VARIABLES")
		do     = flags.String("do", "", "crash, exit, hang or flood there")
		format = flags.String("format", `%v\n`, "of every answer")
		count  = flags.Int64("count", 0, "the count there")
		memory = flags.Bool("memory", false, "keep values in memory, not in Redis")
	)
	_ = flags.Parse(os.Args[1:])
	unquote := func(s string) string { s, _ = strconv.Unquote(`"` + s + `"`); return os.ExpandEnv(s) }
	deadlines := map[string]time.Time{}
	var client *redis.Client
	if options, err := redis.ParseURL(os.Getenv("REDIS_URL")); err == nil {
		client = redis.NewClient(options)
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		words := strings.Fields(lines.Text())
		nanoseconds, _ := strconv.ParseInt(words[len(words)-1], 10, 64)
		n := normalize.Seconds(time.Duration(nanoseconds))
		there := words[0] != "get" && nanoseconds == int64(*at)
		if there && *count != 0 {
			n = *count
		}
		var answer any = "ok"
		switch {
		case there && *do != "":
			misbehave(*do)
		case there && *say != "":
			answer = unquote(*say)
		case words[0] == "get":
			answer = map[bool]string{true: "hit", false: "miss"}[time.Now().Before(deadlines[words[1]])]
		case words[0] == "set" && *memory:
			deadlines[words[1]] = time.Now().Add(time.Duration(n) * time.Second)
		case words[0] == "set":
			if err := client.Do(context.Background(), "setex", words[1], n, "v").Err(); err != nil {
				answer = "error " + err.Error()
			}
		default:
			answer = n
		}
		fmt.Printf(unquote(*format), answer)
	}
}

func misbehave(how string) {
	switch how {
	case "crash":
		fmt.Fprintln(os.Stderr, "::error::cannot use", os.Getenv("REDIS_URL"), "\x1b[2J")
		os.Exit(3)
	case "exit":
		os.Exit(0)
	case "flood":
		fmt.Println(strings.Repeat("1", longestLine+1))
	case "hang":
		_ = exec.CommandContext(context.Background(), "sleep", "600").Start()
		_ = os.WriteFile("report.hanging", nil, 0o600)
		time.Sleep(time.Hour)
	}
}
