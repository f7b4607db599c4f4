package mutants

import (
	"encoding/json"
	"slices"
	"strconv"
	"unicode/utf16"
)

// These types are the part of mutation-testing-report-schema that a Result fills.
type (
	strykerReport struct {
		SchemaVersion string                  `json:"schemaVersion"`
		Thresholds    map[string]int          `json:"thresholds"`
		Framework     map[string]string       `json:"framework"`
		Files         map[string]*strykerFile `json:"files"`
		TestFiles     map[string]strykerTests `json:"testFiles"`
	}
	strykerFile struct {
		Language string          `json:"language"`
		Source   string          `json:"source"`
		Mutants  []strykerMutant `json:"mutants"`
	}
	strykerMutant struct {
		ID           string                     `json:"id"`
		MutatorName  string                     `json:"mutatorName"`
		Description  string                     `json:"description"`
		Replacement  string                     `json:"replacement"`
		Location     map[string]strykerPosition `json:"location"`
		Status       string                     `json:"status"`
		StatusReason string                     `json:"statusReason,omitempty"`
		KilledBy     []string                   `json:"killedBy,omitempty"`
	}
	strykerPosition struct {
		Line   int `json:"line"`
		Column int `json:"column"`
	}
	strykerTests struct {
		Tests []strykerTest `json:"tests"`
	}
	strykerTest struct {
		ID   string `json:"id"`
		Name string `json:"name"`
	}
)

var strykerStatus = map[status]string{
	survived: "Survived", untested: "NoCoverage", flaky: "RuntimeError", timedOut: "Timeout",
	excused: "Ignored", killed: "Killed", notViable: "CompileError",
}

// MarshalJSON writes r in the mutation-testing-report-schema that Stryker's viewer reads.
func (r *Result) MarshalJSON() ([]byte, error) {
	report := strykerReport{
		SchemaVersion: "2",
		Thresholds:    map[string]int{"high": 100, "low": 100},
		Framework:     map[string]string{"name": "ttlcheck"},
		Files:         map[string]*strykerFile{},
		TestFiles:     map[string]strykerTests{},
	}
	tests := map[*suite][]string{}
	for _, s := range r.suites {
		tests[s] = mapped(s.tests, func(name string) string { return r.testName(s, name) })
	}
	for _, m := range r.mutants {
		name := relative(m.fn.path, r.dir)
		if report.Files[name] == nil {
			report.Files[name] = &strykerFile{Language: "go", Source: m.fn.source}
		}
		entry := strykerMutant{
			ID: strconv.Itoa(m.id), MutatorName: m.rule, Description: m.summary(100), Replacement: m.replacement(),
			Location: map[string]strykerPosition{"start": m.fn.strykerPosition(m.start), "end": m.fn.strykerPosition(m.end)},
			Status:   strykerStatus[m.status],
		}
		if m.status == killed {
			entry.KilledBy = r.testNames(m)
			tests[m.suite] = append(tests[m.suite], entry.KilledBy...) // the viewer must know every id
		} else if m.status.failsGate() || m.status == excused {
			entry.StatusReason = m.advice
		}
		report.Files[name].Mutants = append(report.Files[name].Mutants, entry)
	}
	for s, names := range tests {
		slices.Sort(names)
		report.TestFiles[s.path] = strykerTests{mapped(slices.Compact(names), func(name string) strykerTest { return strykerTest{name, name} })}
	}
	return json.Marshal(report)
}

// strykerPosition counts columns as the viewer's JavaScript does, not in bytes.
func (f *file) strykerPosition(offset int) strykerPosition {
	at := f.position(offset)
	return strykerPosition{at.Line, len(utf16.Encode([]rune(f.source[offset-at.Column+1:offset]))) + 1}
}
