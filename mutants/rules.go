package mutants

// A ttlRule is one slip of the pen in a TTL conversion.
type ttlRule struct {
	name string

	// before and after are the body of "func f(d time.Duration) int64". A test
	// checks that the rule turns one into the other, and the docs list them.
	before, after string

	hint   string // the test to add, where no exact input can be named
	rounds bool   // it shows that the function's rounding was understood
	find   func(*function) []change
}

var rules = []ttlRule{
	{
		name:   "ceil-to-round",
		before: "return int64(math.Ceil(d.Seconds()))",
		after:  "return int64(math.Round(d.Seconds()))",
		hint:   "add a TTL a little over a whole unit, such as 1.4s",
		rounds: true,
		find: func(fn *function) []change {
			return append(mapped(fn.ceilings(), func(c ceiling) change { return c.toRound }), fn.unknownCeilings()...)
		},
	},
	{
		name:   "ceil-to-trunc",
		before: "return int64((d + time.Second - 1) / time.Second)",
		after:  "return int64((d) / time.Second)",
		hint:   "add a TTL between two whole units, such as 1.5s",
		find:   func(fn *function) []change { return mapped(fn.ceilings(), func(c ceiling) change { return c.toTrunc }) },
	},
	{
		name:   "always-add-one",
		before: "return int64((d-1)/time.Second + 1)",
		after:  "return int64((d)/time.Second + 1)",
		hint:   "add a TTL of whole units, such as 1s",
		find: func(fn *function) []change {
			return mapped(fn.ceilings(), func(c ceiling) change { return c.toPlusOne })
		},
	},
	{
		name:   "drop-floor",
		before: "return max(1, int64(d/time.Second))",
		after:  "return int64(d/time.Second)",
		hint:   "add a TTL under the minimum, a TTL of 0 and one of -30s",
		find:   func(fn *function) []change { return mapped(fn.limits(true), dropped) },
	},
	{
		name:   "floor-zero-only",
		before: "if d <= 0 { return 1 }; return int64(d / time.Second)",
		after:  "if d == 0 { return 1 }; return int64(d / time.Second)",
		hint:   "add a TTL that is negative by more than a unit, such as -30s",
		find: func(fn *function) []change {
			if floors := fn.limits(true); len(floors) == 1 { // a second floor would stop the negatives
				return floors[0].zeroOnly
			}
			return nil
		},
	},
	{
		name:   "no-normalisation",
		before: "return max(1, int64(math.Ceil(d.Seconds())))",
		after:  "return int64(math.Trunc(d.Seconds()))",
		hint:   "add a TTL that needs rounding, such as 1.5s, and a TTL of 0",
		find:   (*function).withoutNormalisation,
	},
	{
		name:   "drop-cap",
		before: "return min(int64(d/time.Second), 3600)",
		after:  "return int64(d/time.Second)",
		hint:   "add a TTL over the maximum",
		find:   func(fn *function) []change { return mapped(fn.limits(false), dropped) },
	},
	{
		name:   "wrong-unit",
		before: "return int64(d / time.Second)",
		after:  "return int64(d / (time.Second / 1000))",
		hint:   "check the exact count for a TTL of several units, such as 30s",
		find:   (*function).wrongUnits,
	},
	{
		name:   "trunc-to-ceil",
		before: "return int64(d / time.Second)",
		after:  "return int64((d + time.Second - 1) / time.Second)",
		hint:   "add a TTL between two whole units, such as 1.5s, and ask whether it should expire early",
		rounds: true,
		find:   (*function).truncations,
	},
	{
		name:   "round-to-trunc",
		before: "return int64(d.Round(time.Second).Seconds())",
		after:  "return int64(d.Truncate(time.Second).Seconds())",
		hint:   "add a TTL a little under a whole unit, such as 1.9s",
		rounds: true,
		find:   (*function).roundings,
	},
}

// coreRules are those that [Options.Require] insists on.
var coreRules = []string{"ceil-to-round", "drop-floor", "floor-zero-only", "no-normalisation"}

func dropped(l limit) change { return l.dropped }

func mapped[T, U any](list []T, f func(T) U) []U {
	results := make([]U, len(list))
	for i, item := range list {
		results[i] = f(item)
	}
	return results
}

const unnormalised = "no rounding up, no floor"

// withoutNormalisation truncates and drops the floor at once, which is the bug as it first was.
func (fn *function) withoutNormalisation() []change {
	ceilings, floors := fn.ceilings(), fn.limits(true)
	if len(ceilings) != 1 || len(floors) == 0 {
		return nil
	}
	both := ceilings[0].toTrunc
	for _, floor := range floors {
		var ok bool
		if both, ok = both.with(floor.dropped); !ok {
			return nil
		}
	}
	both.gist = unnormalised
	return []change{both}
}
