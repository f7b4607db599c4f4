package props

import (
	"fmt"
	"strings"
	"time"
)

// A setting is a field of a contract, with its names in Go and as a flag.
type setting struct {
	field, flag string
	value       any
}

// settings returns the fields of c that differ from the default.
func (c Contract) settings() []setting {
	if c.Unit == time.Second {
		c.Unit = 0
	}
	var set []setting
	for _, s := range []setting{
		{"Unit", "unit", c.Unit}, {"Min", "min", c.Min}, {"Max", "max", c.Max},
		{"Early", "early", c.Early}, {"Late", "late", c.Late}, {"Jitter", "jitter", c.Jitter},
		{"Zero", "zero", c.Zero}, {"Negative", "negative", c.Negative},
		{"UnderMin", "under-min", c.UnderMin}, {"OverMax", "over-max", c.OverMax},
	} {
		if s.value != time.Duration(0) && s.value != 0.0 && s.value != Clamp {
			set = append(set, s)
		}
	}
	return set
}

// Flags returns c as flags of the ttlcheck command. It is empty for the zero contract.
func (c Contract) Flags() string {
	var flags []string
	for _, s := range c.settings() {
		if d, ok := s.value.(time.Duration); ok {
			s.value = format(d)
		}
		flags = append(flags, fmt.Sprintf("-%s %v", s.flag, s.value))
	}
	return strings.Join(flags, " ")
}

// GoString returns c as a Go literal.
func (c Contract) GoString() string {
	var fields []string
	for _, s := range c.settings() {
		switch v := s.value.(type) {
		case time.Duration:
			s.value = durationLiteral(v)
		case Policy:
			s.value = "props." + strings.ToUpper(v.String()[:1]) + v.String()[1:]
		}
		fields = append(fields, fmt.Sprintf("%s: %v", s.field, s.value))
	}
	return "props.Contract{" + strings.Join(fields, ", ") + "}"
}

func durationLiteral(d time.Duration) string {
	for _, unit := range []struct {
		size time.Duration
		name string
	}{{time.Hour, "Hour"}, {time.Minute, "Minute"}, {time.Second, "Second"}, {time.Millisecond, "Millisecond"}} {
		if d == unit.size {
			return "time." + unit.name
		}
		if d%unit.size == 0 {
			return fmt.Sprintf("%d * time.%s", d/unit.size, unit.name)
		}
	}
	return fmt.Sprintf("%d * time.Nanosecond", d)
}
