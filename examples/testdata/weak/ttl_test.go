package weak

import (
	"testing"
	"time"
)

func TestSeconds(t *testing.T) {
	for ttl, want := range map[time.Duration]int64{time.Second: 1, 1500 * time.Millisecond: 2, 500 * time.Millisecond: 1, 0: 1} {
		if got := Seconds(ttl); got != want {
			t.Errorf("Seconds(%v) = %d, want %d", ttl, got, want)
		}
	}
}
