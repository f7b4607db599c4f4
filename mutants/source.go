package mutants

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

// A file is a type-checked source file.
type file struct {
	*types.Info
	pkg    *packages.Package
	syntax *ast.File
	lines  *token.File
	path   string
	source string
	cgo    bool // source is cgo's rewriting of the file, which cannot be mutated
}

// An edit replaces the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

// A change is what one mutant does to a file.
type change struct {
	start, end int // the part to show, which holds all the edits
	edits      []edit
	gist       string // how to show the result, where its code would be hard to read
}

// apply returns source[start:end] with the edits made. Insertions at one place keep their order.
func apply(source string, start, end int, edits []edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var b strings.Builder
	for _, e := range edits {
		b.WriteString(source[start:e.start])
		b.WriteString(e.text)
		start = e.end
	}
	return b.String() + source[start:end]
}

// with returns both changes as one, and false if they touch the same text.
func (c change) with(other change) (change, bool) {
	for _, a := range c.edits {
		for _, b := range other.edits {
			if a.start < b.end && b.start < a.end {
				return c, false
			}
		}
	}
	return change{start: min(c.start, other.start), end: max(c.end, other.end), edits: slices.Concat(c.edits, other.edits)}, true
}

func (f *file) offset(pos token.Pos) int { return f.lines.Offset(pos) }

// position ignores //line comments, since it is this file that the reader must open.
func (f *file) position(offset int) token.Position {
	return f.lines.PositionFor(f.lines.Pos(offset), false)
}

func (f *file) text(n ast.Node) string { return f.source[f.offset(n.Pos()):f.offset(n.End())] }

// atom returns the text of e, safe to use as an operand.
func (f *file) atom(e ast.Expr) string {
	if _, ok := e.(*ast.BinaryExpr); ok {
		return "(" + f.text(e) + ")"
	}
	return f.text(e)
}

func (f *file) between(start, end token.Pos, text string) edit {
	return edit{f.offset(start), f.offset(end), text}
}

func (f *file) swap(n ast.Node, text string) edit { return f.between(n.Pos(), n.End(), text) }

func (f *file) around(n ast.Node, before, after string) []edit {
	return []edit{f.between(n.Pos(), n.Pos(), before), f.between(n.End(), n.End(), after)}
}

// change returns the edits, shown as a change to n.
func (f *file) change(n ast.Node, edits ...edit) change {
	return change{start: f.offset(n.Pos()), end: f.offset(n.End()), edits: edits}
}

func (f *file) replace(n ast.Node, text string) change { return f.change(n, f.swap(n, text)) }

// rename changes which function or method a call names.
func (f *file) rename(call *ast.CallExpr, name string) change {
	callee := ast.Unparen(call.Fun)
	if selector, ok := callee.(*ast.SelectorExpr); ok {
		callee = selector.Sel
	}
	return f.change(call, f.swap(callee, name))
}

// number returns the value of a numeric constant.
func (f *file) number(e ast.Expr) (float64, bool) {
	if value := f.Types[e].Value; value != nil && (value.Kind() == constant.Int || value.Kind() == constant.Float) {
		n, _ := constant.Float64Val(value)
		return n, true
	}
	return 0, false
}

func (f *file) isNumber(e ast.Expr, want float64) bool {
	n, ok := f.number(e)
	return ok && n == want
}

func (f *file) isConstant(e ast.Expr) bool { return f.Types[e].Value != nil }

// converted returns x if e is T(x).
func (f *file) converted(e ast.Expr) (x ast.Expr, ok bool) {
	if call, ok := e.(*ast.CallExpr); ok && f.Types[call.Fun].IsType() {
		return call.Args[0], true
	}
	return nil, false
}

// bare returns e without its parentheses and type conversions.
func (f *file) bare(e ast.Expr) ast.Expr {
	for {
		e = ast.Unparen(e)
		x, ok := f.converted(e)
		if !ok {
			return e
		}
		e = x
	}
}

// object returns the variable, field or constant that e names, or nil.
func (f *file) object(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return f.ObjectOf(e)
	case *ast.SelectorExpr:
		return f.ObjectOf(e.Sel)
	}
	return nil
}

// callee returns the full name of what n calls, as in "max", "math.Ceil" and
// "(time.Duration).Round", whatever the file calls the package.
func (f *file) callee(n ast.Node) (*ast.CallExpr, string) {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return nil, ""
	}
	switch callee := typeutil.Callee(f.Info, call).(type) {
	case *types.Func:
		if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && callee.Signature().Recv() != nil && f.Types[selector.X].IsType() {
			return call, "" // time.Duration.Seconds(d) has no receiver to edit
		}
		if callee.Signature().Recv() != nil && receiver(call) == nil {
			return call, ""
		}
		return call, callee.FullName()
	case *types.Builtin:
		return call, callee.Name()
	}
	return call, ""
}

// receiver returns x if the call is x.f(…).
func receiver(call *ast.CallExpr) ast.Expr {
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		return selector.X
	}
	return nil
}

// typeName returns t as this file would write it.
func (f *file) typeName(t types.Type) string {
	return types.TypeString(types.Default(t), func(pkg *types.Package) string {
		for _, spec := range f.syntax.Imports {
			if name := f.PkgNameOf(spec); name != nil && name.Imported().Path() == pkg.Path() {
				return strings.TrimPrefix(name.Name(), ".")
			}
		}
		return ""
	})
}

func isNamed(t types.Type, pkg, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == pkg
}

func isDuration(t types.Type) bool { return isNamed(t, "time", "Duration") }
func isTime(t types.Type) bool     { return isNamed(t, "time", "Time") }

// is reports whether t is of the given sort. A type parameter counts as an integer.
func is(t types.Type, sort types.BasicInfo) bool {
	switch t := types.Unalias(t).(type) {
	case nil:
		return false
	case *types.TypeParam:
		return sort&types.IsInteger != 0
	case *types.Tuple:
		return t.Len() > 0 && is(t.At(0).Type(), sort)
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&sort != 0
}
