package spellings

import "testing"

var all = []func(duration) int64{
	MathCeil, MathMax, NegatedFloor, Remainder, RemainderReturns, Padded, PaddedByNanosecond, PaddedInteger,
	PaddedMilliseconds, MinusOne, TruncateThenAdd, AddThenTruncate, MultiplyBack, FloatCompare, Modf,
	RoundThenFix, DefaultFirst, PositiveFirst, SignOfRemainder, Closure, Variable, Fields, NamedType, Generic,
	Helpers, NamedConditions, Or,
}

func check(t *testing.T, table map[duration]int64) {
	for i, f := range all {
		for d, want := range table {
			if got := f(d); got != want {
				t.Errorf("spelling %d of %v = %d, want %d", i, d, got, want)
			}
		}
	}
}

func TestWeak(t *testing.T) { check(t, map[duration]int64{1e9: 1, 15e8: 2, 300e9: 300}) }

func TestStrong(t *testing.T) {
	check(t, map[duration]int64{1e9: 1, 15e8: 2, 14e8: 2, 5e8: 1, 0: 1, -30e9: 1, 300e9: 300})
}
