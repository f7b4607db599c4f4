package mutants

import (
	"os"
	"regexp"

	"golang.org/x/tools/go/packages"
)

var (
	// selfContained matches the libraries through which a test reaches nothing outside its process.
	selfContained = regexp.MustCompile(`^(bufio|bytes|cmp|container/.*|context|embed|encoding.*|errors|flag|fmt|hash.*|io|iter|log|maps|` +
		`math|math/big|math/bits|net/netip|net/url|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync|sync/atomic|` +
		`testing|testing/fstest|testing/iotest|testing/synctest|text/.*|time|unicode.*|` +
		`pgregory\.net/rapid|github\.com/stretchr/testify/(assert|require)|github\.com/google/go-cmp/.*|github\.com/ttlcheck/ttlcheck/(props|normalize))$`)

	readsClock = regexp.MustCompile(`\b(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker|WithTimeout|WithDeadline)\b`)
)

// isolated reports whether the tests plainly use no port, file, clock or
// randomness. Only then does a failure beside other runs prove anything.
func isolated(main *packages.Package) bool {
	seen := map[*packages.Package]bool{}
	var check func(*packages.Package) bool
	check = func(pkg *packages.Package) bool {
		if seen[pkg] || selfContained.MatchString(pkg.PkgPath) {
			return true
		}
		seen[pkg] = true
		if pkg.Module == nil || !pkg.Module.Main {
			return false
		}
		for _, name := range pkg.GoFiles {
			if source, err := os.ReadFile(name); err != nil || readsClock.Match(source) {
				return false
			}
		}
		for _, imported := range pkg.Imports {
			if !check(imported) {
				return false
			}
		}
		return true
	}
	for _, pkg := range main.Imports {
		if pkg.Module != nil && !check(pkg) { // the generated main's own imports do not count
			return false
		}
	}
	return true
}
