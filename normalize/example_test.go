package normalize_test

import (
	"fmt"
	"time"

	"github.com/ttlcheck/ttlcheck/normalize"
)

func ExampleSeconds() {
	fmt.Println(normalize.Seconds(30*time.Second), normalize.Seconds(1400*time.Millisecond), normalize.Seconds(0))
	// Output: 30 2 1
}

func ExampleMemcached() {
	now := time.Unix(1_800_000_000, 0)
	fmt.Println(normalize.Memcached(now, 500*time.Millisecond))
	fmt.Println(normalize.Memcached(now, 31*24*time.Hour))
	// Output:
	// 2 <nil>
	// 1802678401 <nil>
}
