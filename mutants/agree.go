package mutants

import (
	"fmt"

	"github.com/ttlcheck/ttlcheck/mutants/internal/standin"
)

// The exit codes of go test as gremlins reads them, and what it then records.
var recorded = []string{0: "LIVED", 1: "KILLED", 2: "NOT VIABLE"}

func exitCode(s status) int {
	switch {
	case s.caught():
		return 1
	case s == notViable:
		return 2
	}
	return 0
}

// agree fails unless every mutant was tested, and gremlins recorded what the tests showed.
func agree(mutants []*mutant, records []record, tested map[int]bool) error {
	statuses := map[place]string{}
	for _, r := range records {
		statuses[place{file: r.file, line: r.line}] = r.status
	}
	for i, m := range mutants {
		file, line := standin.Place(i)
		if got, want := statuses[place{file: file, line: line}], recorded[exitCode(m.status)]; !tested[i] || got != want {
			return fmt.Errorf("gremlins recorded %q for mutant %d (%s), which does not match the tests", got, m.id, m.rule)
		}
	}
	return nil
}
