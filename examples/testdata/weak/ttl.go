package weak

import (
	"math"
	"time"
)

func Seconds(d time.Duration) int64 { return max(1, int64(math.Ceil(d.Seconds()))) }
