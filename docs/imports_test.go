package docs

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// The architecture page promises what each import costs.
func TestImports(t *testing.T) {
	const module = "github.com/ttlcheck/ttlcheck/"
	for pkg, allowed := range map[string]string{
		"normalize": `^$`,
		"props":     `^pgregory.net/rapid$`,
		"e2e":       `rapid$|/props$|/internal/text$|go-redis|xxhash|uber.org/atomic|golang.org/x/sy(s|nc)/`,
	} {
		list, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", module+pkg).Output()
		if err != nil {
			t.Fatal(err)
		}
		for imported := range strings.FieldsSeq(string(list)) {
			if imported != module+pkg && !regexp.MustCompile(allowed).MatchString(imported) {
				t.Errorf("importing %s compiles %s", pkg, imported)
			}
		}
	}
}
