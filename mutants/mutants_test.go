package mutants

import (
	"testing"

	"golang.org/x/tools/txtar"
)

// module writes the files of a txtar archive, with a go.mod if it has none.
func module(t *testing.T, archive string) string {
	t.Helper()
	dir := t.TempDir()
	files := map[string]string{"go.mod": "module ttl\n\ngo 1.26\n"}
	for _, f := range txtar.Parse([]byte(archive)).Files {
		files[f.Name] = string(f.Data)
	}
	if err := writeFiles(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func mutate(t *testing.T, o Options) *Result {
	t.Helper()
	r, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func planFor(t *testing.T, o Options) *plan {
	t.Helper()
	g, err := newGremlins(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	o.Packages = []string{"./..."}
	p, err := makePlan(t.Context(), g, o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}
