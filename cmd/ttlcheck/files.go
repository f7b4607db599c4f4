package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// reportFiles are the files that a command was asked to write.
type reportFiles struct{ json, markdown string }

func (f *reportFiles) flags(flags *flag.FlagSet) {
	fileFlag(flags, &f.json, "json", "write the report as JSON to `file`")
	fileFlag(flags, &f.markdown, "markdown", "write a table for a pull request to `file`")
}

// fileFlag refuses what was meant as the next argument, since go test's own -json takes no file.
func fileFlag(flags *flag.FlagSet, file *string, name, usage string) {
	flags.Func(name, usage, func(s string) error {
		if *file = s; strings.HasPrefix(s, "-") || strings.HasSuffix(s, "...") || strings.HasSuffix(s, ".go") {
			return errors.New("want the name of a file to write the report to")
		}
		return nil
	})
}

// clear empties the files before the check, so that a bad path is known at
// once and an earlier run's verdict is never taken for this one's.
func (f *reportFiles) clear() error {
	if f.json != "" && filepath.Clean(f.json) == filepath.Clean(f.markdown) {
		return errors.New("-json and -markdown name the same file")
	}
	return errors.Join(writeFile(f.json, nil), writeFile(f.markdown, nil))
}

func (f *reportFiles) write(report any, markdown string) error {
	var (
		data []byte
		err  error
	)
	if f.json != "" && report != nil {
		data, err = json.MarshalIndent(report, "", "  ")
		data = append(data, '\n')
	}
	return errors.Join(err, writeFile(f.json, data), writeFile(f.markdown, []byte(markdown)))
}

func writeFile(name string, data []byte) error {
	if name == "" {
		return nil
	}
	if err := os.WriteFile(name, data, 0o666); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}
