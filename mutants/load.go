package mutants

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/ttlcheck/ttlcheck/internal/text"
)

func (o Options) buildFlags() []string {
	if o.Tags == "" {
		return nil
	}
	return []string{"-tags=" + o.Tags}
}

// loadFiles type-checks the packages to mutate.
func loadFiles(ctx context.Context, o Options) ([]*file, error) {
	var sources sync.Map
	pkgs, err := packages.Load(&packages.Config{
		Context: ctx, Dir: o.Dir, BuildFlags: o.buildFlags(),
		Mode: packages.LoadSyntax | packages.NeedModule,
		ParseFile: func(fset *token.FileSet, name string, source []byte) (*ast.File, error) {
			sources.Store(name, string(source))
			return parser.ParseFile(fset, name, source, parser.ParseComments|parser.SkipObjectResolution)
		},
	}, o.Packages...)
	if err != nil {
		return nil, fmt.Errorf("cannot load the packages:%s", text.Quote(strings.TrimPrefix(err.Error(), "err: exit status 1: stderr: ")))
	}
	var files []*file
	for _, pkg := range pkgs {
		if len(pkg.Errors) > 0 {
			return nil, fmt.Errorf("cannot load %s:%s", pkg.ID, text.Quote(pkg.Errors[0].Error()))
		}
		if pkg.Module == nil || !pkg.Module.Main {
			return nil, fmt.Errorf("%s is not a package of this module", pkg.ID)
		}
		for _, syntax := range pkg.Syntax {
			lines := pkg.Fset.File(syntax.FileStart)
			source, _ := sources.Load(lines.Name())
			files = append(files, &file{
				Info: pkg.TypesInfo, pkg: pkg, syntax: syntax, lines: lines,
				path: lines.Name(), source: source.(string), cgo: !slices.Contains(pkg.GoFiles, lines.Name()),
			})
		}
	}
	if len(files) == 0 {
		return nil, errors.New("nothing to mutate: no Go files are in " + strings.Join(o.Packages, " "))
	}
	return files, nil
}

// loadSuites returns the packages with tests that may judge a mutant.
func loadSuites(ctx context.Context, o Options) ([]*suite, error) {
	patterns := o.Tests
	if len(patterns) == 0 {
		patterns = []string{"work"} // the module, or all those of go.work
	}
	pkgs, err := packages.Load(&packages.Config{
		Context: ctx, Dir: o.Dir, BuildFlags: o.buildFlags(), Tests: true,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
	}, patterns...)
	if err != nil {
		return nil, fmt.Errorf("cannot list the tests: %w", err)
	}
	dirs := map[string]string{}
	for _, pkg := range pkgs {
		if len(o.Tests) > 0 && len(pkg.Errors) > 0 {
			return nil, fmt.Errorf("cannot load the tests of %s:%s", pkg.ID, text.Quote(pkg.Errors[0].Error()))
		}
		dirs[pkg.ID] = pkg.Dir
	}
	var suites []*suite
	for _, main := range pkgs {
		if path, ok := strings.CutSuffix(main.ID, ".test"); ok && main.Name == "main" {
			s := &suite{path: path, dir: cmp.Or(dirs[path], main.Dir), links: map[string]bool{}, main: main}
			for pkg := range packages.Postorder([]*packages.Package{main}) {
				s.links[pkg.PkgPath] = true
			}
			suites = append(suites, s)
		}
	}
	slices.SortFunc(suites, func(a, b *suite) int { return strings.Compare(a.path, b.path) })
	return suites, nil
}
