// Package shapes holds the kinds of function that weaving could get wrong.
package shapes

import "time"

const dozen = 2 * 6

var (
	atStart = factorial(3)
	inInit  int
)

func init() { inInit = atStart * dozen }

func factorial(n uint8) int {
	if n == 0 {
		return 1
	}
	return int(n) * factorial(n>>1)
}

func Labelled(rows [][]bool) (n int) {
rows:
	for _, row := range rows {
		for _, stop := range row {
			if stop {
				continue rows
			}
			n++
		}
	}
	return
}

func Deferred(n int) (doubled, spare int) {
	defer func() { doubled *= 2 }()
	m, doubled := n, n+1
	_ = m
	return
}

func Counter() func() int {
	n := 0
	return func() int { n++; return n }
}

func Grouped(a, b, c bool) bool { return a && b || c }

func Join(a string) string { return a + "x" }

func Milliseconds(d time.Duration) int64 { return d.Milliseconds() }
