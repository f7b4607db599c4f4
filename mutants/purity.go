package mutants

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
)

// harmless matches the functions outside the loaded packages that have no effects.
var harmless = regexp.MustCompile(`^(min|max|len|cap|panic|errors\.New|math(/bits)?\.\w+|cmp\.(Or|Compare|Less)|` +
	`strconv\.(Itoa|Format\w+)|time\.Unix\w*|\(time\.(Duration|Time)\)\.\w+|fmt\.(Errorf|Sprintf?))$`)

// pure reports whether calling fn plainly has no effects. When in doubt it says no.
func (fn *function) pure() bool {
	return !slices.ContainsFunc(fn.reach(), func(reached *function) bool {
		if _, isFunc := reached.obj.(*types.Func); !isFunc {
			return false // its value was computed at start-up, and calling a variable is an effect
		}
		return reached.has(reached.mayHaveEffect)
	})
}

func (fn *function) mayHaveEffect(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.GoStmt, *ast.SendStmt, *ast.SelectStmt:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.IncDecStmt:
		return !fn.isOwnVariable(n.X)
	case *ast.AssignStmt:
		return slices.ContainsFunc(n.Lhs, func(target ast.Expr) bool { return !fn.isOwnVariable(target) })
	case *ast.RangeStmt:
		switch fn.TypeOf(n.X).Underlying().(type) {
		case *types.Basic, *types.Slice, *types.Array:
			return n.Tok == token.ASSIGN
		}
		return true
	case *ast.CallExpr:
		return !fn.harmlessCall(n)
	}
	return false
}

func (fn *function) isOwnVariable(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && (fn.ObjectOf(id) == nil || fn.isLocal(fn.ObjectOf(id)))
}

func (fn *function) harmlessCall(call *ast.CallExpr) bool {
	if _, ok := fn.converted(call); ok {
		return true
	}
	if callee := fn.called(call); callee != nil {
		_, isFunc := callee.obj.(*types.Func)
		return isFunc // and its body is looked at in its turn
	}
	if _, ok := fn.definedAs(call.Fun).(*ast.FuncLit); ok {
		return fn.timesAssigned(fn.object(call.Fun)) <= 1
	}
	_, name := fn.callee(call)
	// fmt calls the methods of its arguments, so they must be plain.
	return harmless.MatchString(name) && (name == "len" || name == "cap" ||
		!slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return !isPlain(fn.TypeOf(arg)) }) || name == "min" || name == "max")
}

func (fn *function) timesAssigned(obj types.Object) (times int) {
	for _, n := range fn.nodes {
		for target := range assignments(n) {
			if obj != nil && fn.object(target) == obj {
				times++
			}
		}
	}
	return times
}

func isPlain(t types.Type) bool {
	_, basic := types.Unalias(t).(*types.Basic)
	return basic || isDuration(t) || isTime(t)
}
