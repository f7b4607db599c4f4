package mutants

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A function is a declaration that can be mutated: a function or a method with
// its closures, or a constant or a variable of a package.
type function struct {
	*file
	flow *flow
	name string
	obj  types.Object
	decl ast.Node

	nodes   []ast.Node // of its body or its value, in source order
	parents map[ast.Node]ast.Node
	defined map[types.Object]ast.Expr // each local variable's first value

	scales   []scale
	converts bool // it has a part in converting a duration
}

// functionsOf returns the declarations of f.
func functionsOf(f *file, flow *flow) []*function {
	var functions []*function
	add := func(name *ast.Ident, decl ast.Node, roots ...ast.Node) {
		fn := &function{
			file: f, flow: flow, name: name.Name, obj: f.Defs[name], decl: decl,
			parents: map[ast.Node]ast.Node{}, defined: map[types.Object]ast.Expr{},
		}
		for _, root := range roots {
			fn.index(root)
		}
		functions = append(functions, fn)
	}
	for _, decl := range f.syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Body != nil {
				add(decl.Name, decl, decl.Body)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok {
					for i, value := range spec.Values {
						add(spec.Names[i], value, value)
					}
				}
			}
		}
	}
	return functions
}

func (fn *function) index(root ast.Node) {
	ast.PreorderStack(root, []ast.Node{fn.decl}, func(n ast.Node, stack []ast.Node) bool {
		fn.nodes = append(fn.nodes, n)
		if n != fn.decl {
			fn.parents[n] = stack[len(stack)-1]
		}
		for target, value := range assignments(n) {
			if obj := fn.object(target); obj != nil && fn.defined[obj] == nil && fn.isLocal(obj) && !fn.isParameter(obj) {
				fn.defined[obj] = value
			}
		}
		return true
	})
}

// assignments yields what n assigns to, with the value. All the targets of a
// call with several results get that call.
func assignments(n ast.Node) iter.Seq2[ast.Expr, ast.Expr] {
	return func(yield func(target, value ast.Expr) bool) {
		var targets, values []ast.Expr
		switch n := n.(type) {
		case *ast.AssignStmt:
			targets, values = n.Lhs, n.Rhs
		case *ast.ValueSpec:
			for _, name := range n.Names {
				targets = append(targets, name)
			}
			values = n.Values
		}
		for i := 0; i < len(targets) && len(values) > 0; i++ {
			if !yield(targets[i], values[min(i, len(values)-1)]) {
				return
			}
		}
	}
}

// all yields the nodes of fn that have type T.
func all[T ast.Node](fn *function) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, n := range fn.nodes {
			if n, ok := n.(T); ok && !yield(n) {
				return
			}
		}
	}
}

func (fn *function) has(match func(ast.Node) bool) bool { return slices.ContainsFunc(fn.nodes, match) }

func (fn *function) spans(line int) bool {
	return fn.position(fn.offset(fn.decl.Pos())).Line <= line && line <= fn.position(fn.offset(fn.decl.End())).Line
}

func (fn *function) isLocal(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && !v.IsField() && v.Kind() != types.PackageVar
}

func (*function) isParameter(obj types.Object) bool {
	v, ok := obj.(*types.Var)
	return ok && (v.Kind() == types.ParamVar || v.Kind() == types.RecvVar)
}

// parent returns what n is a part of, looking past parentheses.
func (fn *function) parent(n ast.Node) ast.Node {
	for {
		n = fn.parents[n]
		if _, ok := n.(*ast.ParenExpr); !ok {
			return n
		}
	}
}

// enclosing returns the innermost function or closure around n, or nils.
func (fn *function) enclosing(n ast.Node) (*ast.FuncType, *ast.BlockStmt) {
	for ; n != nil; n = fn.parents[n] {
		switch n := n.(type) {
		case *ast.FuncLit:
			return n.Type, n.Body
		case *ast.FuncDecl:
			return n.Type, n.Body
		}
	}
	return nil, nil
}

// origin follows e through conversions and local variables to what computed it.
// It also reports whether a conversion on the way cut off a fraction.
func (fn *function) origin(e ast.Expr) (origin ast.Expr, cut bool) {
	for range len(fn.nodes) { // a bound, as in "var n int; n = int(n)"
		e = ast.Unparen(e)
		if x, ok := fn.converted(e); ok {
			cut = cut || fn.cutsFraction(e)
			e = x
		} else if value := fn.defined[fn.object(e)]; value != nil {
			e = value
		} else {
			break
		}
	}
	return e, cut
}

func (fn *function) cutsFraction(n ast.Node) bool {
	e, _ := n.(ast.Expr)
	x, ok := fn.converted(e)
	return ok && is(fn.TypeOf(e), types.IsInteger) && is(fn.TypeOf(x), types.IsFloat) && fn.timed(x)
}

// signature returns fn's signature, or nil if it is plain data.
func (fn *function) signature() *types.Signature {
	if fn.obj == nil {
		return nil
	}
	signature, _ := fn.obj.Type().Underlying().(*types.Signature)
	return signature
}

func (fn *function) returnsNumber() bool {
	return fn.signature() != nil && is(fn.signature().Results(), types.IsNumeric)
}

// called returns the function of the loaded packages that call names, or nil.
func (fn *function) called(call *ast.CallExpr) *function {
	callee := typeutil.Callee(fn.Info, call)
	if generic, ok := callee.(*types.Func); ok {
		callee = generic.Origin()
	}
	return fn.flow.declared[callee]
}

// uses yields the declarations of the loaded packages that fn mentions.
func (fn *function) uses(yield func(*function) bool) {
	for id := range all[*ast.Ident](fn) {
		obj := fn.Uses[id]
		if generic, ok := obj.(*types.Func); ok {
			obj = generic.Origin()
		}
		if used := fn.flow.declared[obj]; used != nil && !yield(used) {
			return
		}
	}
}

// reach returns fn and all that it uses, directly or not.
func (fn *function) reach() []*function {
	reached, seen := []*function{fn}, map[*function]bool{fn: true}
	for i := 0; i < len(reached); i++ {
		for used := range reached[i].uses {
			if !seen[used] {
				seen[used], reached = true, append(reached, used)
			}
		}
	}
	return reached
}

// A comparison is a binary expression read in either direction.
type comparison struct {
	x  ast.Expr
	op token.Token
	y  ast.Expr
}

var mirrored = map[token.Token]token.Token{
	token.LSS: token.GTR, token.LEQ: token.GEQ, token.GTR: token.LSS, token.GEQ: token.LEQ, token.EQL: token.EQL, token.NEQ: token.NEQ,
}

// readings returns n as written and mirrored, or nothing if it is no comparison.
func readings(n ast.Node) []comparison {
	e, ok := n.(*ast.BinaryExpr)
	if !ok || mirrored[e.Op] == token.ILLEGAL {
		return nil
	}
	return []comparison{{e.X, e.Op, e.Y}, {e.Y, mirrored[e.Op], e.X}}
}

// binary returns n if it is a binary expression with one of the operators.
func binary(n ast.Node, ops ...token.Token) (*ast.BinaryExpr, bool) {
	e, ok := n.(*ast.BinaryExpr)
	return e, ok && slices.Contains(ops, e.Op)
}
