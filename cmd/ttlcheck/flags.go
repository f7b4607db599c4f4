package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

// parse prints help on standard output, and leaves errors to the caller.
func parse(flags *flag.FlagSet, help string, args []string) error {
	flags.SetOutput(io.Discard)
	err := flags.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Print(help, "\nFlags:\n")
		flags.SetOutput(os.Stdout)
		flags.PrintDefaults()
	} else if err != nil {
		err = fmt.Errorf(`%w (see "ttlcheck help %s")`, err, flags.Name())
	}
	return err
}

func contractFlags(flags *flag.FlagSet, c *props.Contract) {
	const policies = "`policy`: clamp, reject, expire, persist or any (default clamp)"
	positiveFlag(flags, &c.Unit, "unit", "the `duration` that one count stands for (default 1s)")
	durationFlag(flags, &c.Min, "min", "the shortest lifetime, a `duration` (default one unit)")
	durationFlag(flags, &c.Max, "max", "the longest lifetime, a `duration` (default none)")
	durationFlag(flags, &c.Early, "early", "the `duration` by which a value may expire before its TTL")
	durationFlag(flags, &c.Late, "late", "the `duration` for which a value may outlive its TTL, rounded up")
	flags.Func("jitter", "the `fraction` by which a TTL may move either way, as 0.05 or 5%", func(s string) (err error) {
		c.Jitter, err = parseFraction(s)
		return err
	})
	flags.Func("zero", "for a TTL of 0, a "+policies, c.Zero.Set)
	flags.Func("negative", "for a TTL below 0, a "+policies, c.Negative.Set)
	flags.Func("under-min", "for a positive TTL below -min, a `policy`: clamp, reject, expire or any (default clamp)", c.UnderMin.Set)
	flags.Func("over-max", "for a TTL above -max, a `policy`: clamp, reject or any (default clamp)", c.OverMax.Set)
}

func durationFlag(flags *flag.FlagSet, d *time.Duration, name, usage string) {
	flags.Func(name, usage, func(s string) (err error) {
		*d, err = parseDuration(s)
		return err
	})
}

func positiveFlag(flags *flag.FlagSet, d *time.Duration, name, usage string) {
	flags.Func(name, usage, func(s string) (err error) {
		if *d, err = parseDuration(s); err == nil && *d <= 0 {
			err = errors.New("want more than 0")
		}
		return err
	})
}

// parseDuration also takes days, as in 30d, and a unit alone, as in ms.
func parseDuration(s string) (time.Duration, error) {
	s = strings.TrimSpace(s)
	if s != "" && !strings.ContainsAny(s, "0123456789") {
		s = "1" + s
	}
	scale := time.Duration(1)
	if days, ok := strings.CutSuffix(s, "d"); ok && strings.Trim(days, "0123456789.") == "" {
		s, scale = days+"h", 24
	}
	d, err := time.ParseDuration(s)
	if err != nil || d*scale/scale != d {
		return 0, errors.New("want a number with its unit, such as 500ms, 60s, 1h or 30d, and under 292 years")
	}
	return d * scale, nil
}

func parseFraction(s string) (float64, error) {
	s = strings.TrimSpace(s)
	if percent, ok := strings.CutSuffix(s, "%"); ok {
		s = strings.TrimSpace(percent) + "e-2"
	}
	fraction, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, errors.New("want a fraction such as 0.05 or 5%")
	}
	return fraction, nil
}
