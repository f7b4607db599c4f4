package props_test

import (
	"fmt"
	"time"

	"github.com/ttlcheck/ttlcheck/props"
)

func ExampleVerify() {
	nearest := func(ttl time.Duration) int64 {
		return max(1, int64(ttl.Round(time.Second)/time.Second))
	}
	fmt.Println(props.Verify(nearest, props.Contract{}, props.Options{Seed: 1}))
	// Output:
	// faulty: 1076 cases
	//
	// Faults:
	//   early (rule never-early): f(1.4s) = 1, want 2: expires 400ms early
	//
	// Replay with RAPID_SEED=1
}

// A choice that the contract does not declare is told apart from a fault.
func ExampleContract() {
	atLeastAMinute := func(ttl time.Duration) int64 {
		return int64((max(ttl, time.Minute)-1)/time.Second + 1)
	}
	report := props.Verify(atLeastAMinute, props.Contract{}, props.Options{Seed: 1})
	fmt.Println(report)
	fmt.Println(props.Verify(atLeastAMinute, report.Seen, props.Options{}).Verdict)
	// Output:
	// faulty: 1076 cases
	//
	// Differences of policy:
	//   f(1s) = 60, want 1: expires 59s late
	// If these are meant, declare them:
	//   props.Contract{Min: time.Minute}
	//
	// Replay with RAPID_SEED=1
	// sound
}
