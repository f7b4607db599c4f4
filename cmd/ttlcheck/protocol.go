package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

var (
	errorAnswer = regexp.MustCompile(`(?s)^error(?:$|:?\s+|:)(.*)`)
	integer     = regexp.MustCompile(`^[+-]?\d+$`)
	otherNumber = regexp.MustCompile(`(?i)^[+-]?((\d+[.,]?\d*|\.\d+)(e[+-]?\d+)?|nan|inf|infinity)$`)
)

func parseError(answer string) (text string, ok bool) {
	if m := errorAnswer.FindStringSubmatch(answer); m != nil {
		return m[1], true
	}
	return "", false
}

// parseCount reads an answer to func. It reports false for stray output.
func parseCount(answer string) (props.Outcome, bool) {
	if integer.MatchString(answer) {
		count, err := strconv.ParseInt(answer, 10, 64)
		if err != nil { // out of range, and count is the nearest that fits
			return props.Outcome{Count: count, Text: fmt.Sprintf("%.40s", answer)}, true
		}
		return props.Outcome{Count: count}, true
	}
	if otherNumber.MatchString(answer) {
		return props.Outcome{State: props.NotInteger, Text: fmt.Sprintf("%.40s", answer)}, true
	}
	text, ok := parseError(answer)
	return props.Outcome{State: props.Rejected, Text: text}, ok
}

func (c *child) convert(ctx context.Context, ttl time.Duration) (o props.Outcome, err error) {
	err = c.ask(ctx, strconv.FormatInt(int64(ttl), 10), func(answer string) (ok bool) {
		o, ok = parseCount(answer)
		return ok
	})
	if o.State == props.Rejected {
		o.Text = c.redact(o.Text)
	}
	return o, err
}

func (c *child) set(ctx context.Context, key string, ttl time.Duration) error {
	_, err := c.choose(ctx, fmt.Sprintf("set %s %d", key, ttl), "ok")
	return err
}

func (c *child) get(ctx context.Context, key string) (bool, error) {
	word, err := c.choose(ctx, "get "+key, "hit", "miss")
	return word == "hit", err
}

// choose sends a request whose answer is one of the words, or an error.
func (c *child) choose(ctx context.Context, request string, words ...string) (word string, err error) {
	var refusal error
	err = c.ask(ctx, request, func(answer string) bool {
		for _, word = range words {
			if strings.EqualFold(answer, word) {
				return true
			}
		}
		text, ok := parseError(answer)
		refusal = errors.New(c.redact(text))
		return ok
	})
	if err == nil {
		err = refusal
	}
	return word, err
}
