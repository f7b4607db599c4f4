package mutants

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// Weaving lets one build serve every mutant. A mutated function gains
//
//	switch _ttlcheckMutant {
//	case 7: {the body with mutant 7}
//	case -1: {the body unchanged, which is the control}
//	}
//
// ahead of its original body.
const (
	baselineID = 0
	controlID  = -1

	mutantVariable = "TTLCHECK_MUTANT"
	mutantFolder   = "mutant="
)

// selectorSource reads which mutant is on. The folder of the binary also says
// it, for a test that starts itself again with an empty environment.
const selectorSource = `package %s

import (
	_ttlcheckOS "os"
	_ttlcheckStrconv "strconv"
	_ttlcheckStrings "strings"
)

var _ttlcheckMutant = func() (id int) {
	text := _ttlcheckOS.Getenv("` + mutantVariable + `")
	if i := _ttlcheckStrings.LastIndex(_ttlcheckOS.Args[0], "` + mutantFolder + `"); i >= 0 {
		text = _ttlcheckStrings.FieldsFunc(_ttlcheckOS.Args[0][i:], func(r rune) bool { return r == '=' || r == '/' || r == '\\' })[1]
	}
	id, _ = _ttlcheckStrconv.Atoi(text)
	return id
}()
`

// An overlay maps a file's path to the source that a build sees in its place.
type overlay map[string]string

// weave returns the woven files. It settles the mutants that do not compile,
// and leaves unwoven those that need a build of their own.
func weave(mutants []*mutant) overlay {
	byPackage := map[*packages.Package][]*mutant{}
	for _, m := range mutants {
		if m.woven = m.body != nil && !m.settled; m.woven {
			byPackage[m.fn.pkg] = append(byPackage[m.fn.pkg], m)
		}
	}
	woven := overlay{}
	for pkg, mutants := range byPackage {
		sift(pkg, mutants)
		files, _ := weaveFiles(mutants)
		maps.Copy(woven, files)
		// Its name sorts first, so that it is set before any other variable of the package.
		woven[filepath.Join(pkg.Dir, "0ttlcheck.go")] = fmt.Sprintf(selectorSource, pkg.Name)
	}
	return woven
}

// A strand is the part of a woven file that holds one copy of a body.
type strand struct {
	path       string
	start, end int
	body       *ast.BlockStmt
	mutant     *mutant // nil for the control
}

func weaveFiles(mutants []*mutant) (overlay, []strand) {
	byFile := map[*file]map[*ast.BlockStmt][]*mutant{}
	for _, m := range mutants {
		if !m.woven {
			continue
		}
		if byFile[m.fn.file] == nil {
			byFile[m.fn.file] = map[*ast.BlockStmt][]*mutant{}
		}
		byFile[m.fn.file][m.body] = append(byFile[m.fn.file][m.body], m)
	}
	woven := overlay{}
	var strands []strand
	for f, bodies := range byFile {
		var b strings.Builder
		done := 0
		for _, body := range slices.SortedFunc(maps.Keys(bodies), func(a, b *ast.BlockStmt) int { return int(a.Pos() - b.Pos()) }) {
			fn, inside := bodies[body][0].fn, f.offset(body.Lbrace)+1
			b.WriteString(f.source[done:inside] + "switch _ttlcheckMutant {")
			for _, m := range append(bodies[body], nil) {
				start := b.Len()
				b.WriteString(fn.copyOf(body, m))
				strands = append(strands, strand{f.path, start, b.Len(), body, m})
			}
			b.WriteString("};" + f.lineComment(body.Lbrace+1))
			done = inside
		}
		woven[f.path] = b.String() + f.source[done:]
	}
	return woven, strands
}

// lineComment keeps the line numbers that tests and stack traces see.
func (f *file) lineComment(pos token.Pos) string {
	at := f.lines.Position(pos)
	return fmt.Sprintf("/*line :%d:%d*/", at.Line, max(1, at.Column))
}

// copyOf returns the case that runs body as m changes it, or unchanged if m is nil.
func (fn *function) copyOf(body *ast.BlockStmt, m *mutant) string {
	id, edits := controlID, []edit(nil)
	if m != nil {
		id, edits = m.id, slices.Clone(m.edits)
	}
	// Labels belong to the whole function, so each copy needs its own.
	ast.Inspect(body, func(n ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok {
			if _, ok := fn.ObjectOf(name).(*types.Label); ok {
				edits = append(edits, fn.swap(name, fmt.Sprintf("%s_ttlcheck%d", name.Name, id-controlID)))
			}
		}
		_, closure := n.(*ast.FuncLit)
		return !closure
	})
	edits = append(edits, fn.keepSignatureVariables(body)...)
	end := ";"
	if signature, _ := fn.enclosing(body); signature.Results.NumFields() == 0 {
		end = ";return;"
	}
	return fmt.Sprintf("case %d:%s%s%s", id, fn.lineComment(body.Lbrace), apply(fn.source, fn.offset(body.Pos()), fn.offset(body.End()), edits), end)
}

// keepSignatureVariables makes "n, err := f()" still assign to a parameter or a
// named result err. In the inner block of a copy it would declare a new one.
func (fn *function) keepSignatureVariables(body *ast.BlockStmt) (edits []edit) {
	for _, s := range body.List {
		for {
			labelled, ok := s.(*ast.LabeledStmt)
			if !ok {
				break
			}
			s = labelled.Stmt
		}
		define, ok := s.(*ast.AssignStmt)
		if !ok || define.Tok != token.DEFINE {
			continue
		}
		for _, target := range define.Lhs {
			if obj := fn.object(target); obj != nil && obj.Pos() < body.Pos() {
				temporary := fmt.Sprintf("_ttlcheck%d", fn.offset(target.Pos()))
				edits = append(edits, fn.swap(target, temporary), fn.between(s.End(), s.End(), fmt.Sprintf("; %s = %s", obj.Name(), temporary)))
			}
		}
	}
	return edits
}

// sift type-checks all the copies at once. An error in a mutant's copy means
// that it does not compile, unless the control's copy has one too.
func sift(pkg *packages.Package, mutants []*mutant) {
	woven, strands := weaveFiles(mutants)
	failed, unweavable, anywhere := map[*mutant]bool{}, map[*ast.BlockStmt]bool{}, false
	for _, at := range typeErrors(pkg, woven) {
		i := slices.IndexFunc(strands, func(s strand) bool { return s.path == at.Filename && s.start <= at.Offset && at.Offset < s.end })
		switch {
		case i < 0:
			anywhere = true
		case strands[i].mutant == nil:
			unweavable[strands[i].body] = true
		default:
			failed[strands[i].mutant] = true
		}
	}
	for _, m := range mutants {
		if anywhere || unweavable[m.body] {
			m.woven = false
		} else if failed[m] {
			m.woven, m.status, m.settled = false, notViable, true
		}
	}
}

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) {
	if pkg := i[path]; pkg != nil {
		return pkg, nil
	}
	return nil, fmt.Errorf("%s was not loaded", path)
}

func typeErrors(pkg *packages.Package, woven overlay) (errors []token.Position) {
	fset, files := pkg.Fset, slices.Clone(pkg.Syntax)
	for i, original := range files {
		path := fset.File(original.FileStart).Name()
		if source, ok := woven[path]; ok {
			var err error
			if files[i], err = parser.ParseFile(fset, path, source, parser.SkipObjectResolution); err != nil {
				return []token.Position{{}}
			}
		}
	}
	selector, _ := parser.ParseFile(fset, "", "package "+pkg.Name+"; var _ttlcheckMutant int", 0)
	imports := importer{"unsafe": types.Unsafe}
	for _, imported := range pkg.Types.Imports() {
		imports[imported.Path()] = imported
	}
	config := types.Config{Importer: imports, GoVersion: pkg.Types.GoVersion(), Sizes: pkg.TypesSizes, Error: func(err error) {
		if e, ok := err.(types.Error); ok && !strings.HasPrefix(e.Msg, "\t") { //nolint:errorlint // never wrapped
			errors = append(errors, fset.PositionFor(e.Pos, false))
		}
	}}
	_, _ = config.Check(pkg.PkgPath, fset, append(files, selector), nil) // the errors are collected above
	return errors
}
