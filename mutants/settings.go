package mutants

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// gremlinsFile lists every key that gremlins knows, so that a misspelt one is
// an error. Only the mutators are used: the other keys serve stock gremlins.
type gremlinsFile struct {
	Silent  any
	Unleash struct {
		Integration, Output, Tags, Coverpkg, Workers, Diff any

		DryRun             any `yaml:"dry-run"`
		OutputStatuses     any `yaml:"output-statuses"`
		TestCPU            any `yaml:"test-cpu"`
		TimeoutCoefficient any `yaml:"timeout-coefficient"`
		ExcludeFiles       any `yaml:"exclude-files"`
		Threshold          struct {
			Efficacy       any
			MutantCoverage any `yaml:"mutant-coverage"`
		}
	}
	Mutants map[string]struct{ Enabled *bool }
}

// enabledOperators returns all of gremlins' mutators but those that the module's .gremlins.yaml turns off.
func enabledOperators(moduleDir string) ([]string, error) {
	enabled := maps.Clone(operators)
	for _, name := range []string{".gremlins.yaml", ".gremlins.yml"} {
		data, err := os.ReadFile(filepath.Join(moduleDir, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		var settings gremlinsFile
		decoder := yaml.NewDecoder(bytes.NewReader(data))
		decoder.KnownFields(true)
		if err := decoder.Decode(&settings); err != nil && !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("%s: %s", name, goTypeInError.ReplaceAllString(err.Error(), ""))
		}
		for mutator, setting := range settings.Mutants {
			if operators[mutator] == nil {
				return nil, fmt.Errorf("%s: gremlins has no mutator %q", name, mutator)
			}
			if setting.Enabled != nil && !*setting.Enabled {
				delete(enabled, mutator)
			}
		}
	}
	return slices.Sorted(maps.Keys(enabled)), nil
}

var goTypeInError = regexp.MustCompile(`(?m) (in type|into) (struct |map\[|mutants\.).*$`)
