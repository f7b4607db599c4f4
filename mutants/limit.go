package mutants

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A limit is a floor or a cap on a timed value.
type limit struct {
	floor    bool
	dropped  change
	zeroOnly []change // for a floor: the one that lets negatives through, if that would differ
}

func (fn *function) limits(floors bool) []limit {
	var found []limit
	for _, n := range fn.nodes {
		for _, match := range []func(ast.Node) (limit, bool){fn.extremumCall, fn.guard} {
			if l, ok := match(n); ok && l.floor == floors {
				found = append(found, l)
			}
		}
	}
	return found
}

// rank says how likely e is to be the value that is limited, and not the limit.
func (fn *function) rank(e ast.Expr) int {
	bare := fn.bare(e)
	_, isRemainder := fn.remainder(e)
	switch {
	case !fn.timed(e) || isRemainder:
		return 0
	case fn.isUnitText(e):
		return 1
	case slices.ContainsFunc(fn.scales, func(s scale) bool { return fn.overlaps(s.operand, bare) || fn.overlaps(fn.definedAs(bare), s.node) }):
		return 4
	case fn.object(bare) == nil || fn.isLocal(fn.object(bare)):
		return 3
	}
	return 2 // a field or a setting of the package
}

// overlaps reports whether part is written within whole, other than inside a min or max.
func (fn *function) overlaps(whole, part ast.Node) (found bool) {
	ast.Inspect(whole, func(n ast.Node) bool {
		found = found || n != nil && fn.text(n) == fn.text(part)
		_, name := fn.callee(n)
		return !found && name != "min" && name != "max"
	})
	return found
}

// extremum returns "max" or "min" if fn is one written by hand, as before Go 1.21.
func (fn *function) extremum() string {
	decl, ok := fn.decl.(*ast.FuncDecl)
	if !ok || !fn.returnsNumber() || fn.signature().Params().Len() != 2 || len(decl.Body.List) == 0 || len(decl.Body.List) > 2 {
		return ""
	}
	test, ok := decl.Body.List[0].(*ast.IfStmt)
	if !ok || len(test.Body.List) != 1 {
		return ""
	}
	returns := slices.Collect(all[*ast.ReturnStmt](fn))
	if len(returns) != 2 || len(returns[0].Results) != 1 || len(returns[1].Results) != 1 {
		return ""
	}
	for _, c := range readings(test.Cond) {
		x, y := fn.object(c.x), fn.object(c.y)
		if fn.isParameter(x) && fn.isParameter(y) && x == fn.object(returns[0].Results[0]) && y == fn.object(returns[1].Results[0]) {
			return map[token.Token]string{token.GTR: "max", token.GEQ: "max", token.LSS: "min", token.LEQ: "min"}[c.op]
		}
	}
	return ""
}

// extremumCall matches max and min: built in, from package math, or written by
// hand. cmp.Or counts too, as a floor for zero alone.
func (fn *function) extremumCall(n ast.Node) (limit, bool) {
	call, name := fn.callee(n)
	if call == nil || len(call.Args) < 2 {
		return limit{}, false
	}
	if helper := fn.called(call); helper != nil {
		name = helper.extremum()
	}
	floor := name == "max" || name == "math.Max" || name == "cmp.Or"
	value := slices.MaxFunc(call.Args, func(a, b ast.Expr) int { return fn.rank(a) - fn.rank(b) })
	if !floor && name != "min" && name != "math.Min" || fn.rank(value) == 0 {
		return limit{}, false
	}
	t := fn.typeName(fn.TypeOf(call))
	before := fn.source[fn.offset(call.Pos()):fn.offset(value.Pos())]
	after := fn.source[fn.offset(value.End()):fn.offset(call.End())]
	wrap := func(prefix, suffix, gist string) change {
		c := fn.change(call, fn.between(call.Pos(), value.Pos(), prefix), fn.between(value.End(), call.End(), suffix))
		c.gist = gist
		return c
	}

	l := limit{floor: floor, dropped: wrap("", "", "")}
	if fn.lastUse(call, value) {
		l.dropped = wrap(fmt.Sprintf("func(v_ %s) %[1]s { _ = %sv_%s; return v_ }(", t, before, after), ")", fn.text(value))
	} else if fn.atom(value) != fn.text(value) {
		l.dropped = wrap("(", ")", "")
	}
	if floor && name != "cmp.Or" && fn.signed(value) && !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return fn.isNumber(arg, 0) }) {
		l.zeroOnly = []change{wrap(
			fmt.Sprintf("func(v_ %s) %[1]s { if v_ < 0 { return v_ }; return %sv_%s }(", t, before, after), ")",
			"the same, unless negative")}
	}
	return l, true
}

// lastUse reports whether keeping only value of call might leave a variable or an import unused.
func (fn *function) lastUse(call *ast.CallExpr, value ast.Expr) bool {
	dropped := func(n ast.Node) bool {
		return call.Pos() <= n.Pos() && n.End() <= call.End() && (n.End() <= value.Pos() || value.End() <= n.Pos())
	}
	for id := range all[*ast.Ident](fn) {
		obj := fn.Uses[id]
		if obj == nil || !dropped(id) {
			continue
		}
		if _, imported := obj.(*types.PkgName); imported || obj.Pkg() != nil && obj.Pkg() != fn.pkg.Types || fn.defined[obj] != nil {
			return true
		}
	}
	return false
}

func (fn *function) signed(e ast.Expr) bool {
	basic, ok := fn.TypeOf(e).Underlying().(*types.Basic)
	return !ok || basic.Info()&types.IsUnsigned == 0
}

// guard matches the comparison in a clamp or an early return.
func (fn *function) guard(n ast.Node) (limit, bool) {
	both := readings(n)
	if both == nil {
		return limit{}, false
	}
	if _, _, _, partOfCeiling := fn.leftOver(n); partOfCeiling {
		return limit{}, false
	}
	if fn.rank(both[1].x) > fn.rank(both[0].x) {
		slices.Reverse(both)
	}
	taken, otherwise := fn.branches(n)
	for _, c := range both {
		if fn.rank(c.x) == 0 || fn.rank(c.x) < fn.rank(c.y) || isTime(fn.TypeOf(c.x)) {
			break
		}
		below := c.op == token.LSS || c.op == token.LEQ || c.op == token.EQL && fn.isNumber(c.y, 0)
		above := c.op == token.GTR || c.op == token.GEQ || c.op == token.NEQ && fn.isNumber(c.y, 0)
		bound, constant := fn.number(c.y)
		caps := above && c.op != token.NEQ && (!constant || bound > 0) // not the d > 0 in d > 0 && d < unit
		switch {
		case fn.settles(taken, c) && (below || caps):
			return fn.guardLimit(n, c, below, true), true
		case (fn.settles(otherwise, c) || fn.overridesDefault(taken)) && (above || below && c.op != token.EQL):
			return fn.guardLimit(n, c, above, false), true
		}
	}
	return limit{}, false
}

// guardLimit writes the mutants of comparison n, whose value is whenLimited when the limit applies.
func (fn *function) guardLimit(n ast.Node, c comparison, floor, whenLimited bool) limit {
	_, joined := fn.parents[n].(*ast.BinaryExpr)
	prefix := func(text string) change {
		if joined {
			return fn.change(n, fn.around(n, "("+text, ")")...)
		}
		return fn.change(n, fn.around(n, text, "")...)
	}
	dropped, unlessNegative, zero := "true || ", " < 0 || ", " != 0"
	if whenLimited {
		dropped, unlessNegative, zero = "false && ", " >= 0 && ", " == 0"
	}
	l := limit{floor: floor, dropped: prefix(dropped)}

	bound, constant := fn.number(c.y)
	strict := c.op == token.LSS || c.op == token.GEQ // the bound itself is not limited
	sparesZero := constant && (bound < 0 || bound == 0 && strict)
	outer, _ := fn.parent(n).(*ast.BinaryExpr)
	narrowed := outer != nil && (outer.Op == token.LAND) == whenLimited // as in d > 0 && d < unit
	switch {
	case !floor || sparesZero || narrowed || c.op == token.EQL || c.op == token.NEQ || !fn.signed(c.x):
	case fn.isNumber(c.y, 0) || fn.isNumber(c.y, 1) && strict && is(fn.TypeOf(c.x), types.IsInteger):
		l.zeroOnly = []change{fn.replace(n, fn.text(c.x)+zero)}
	default:
		l.zeroOnly = []change{prefix(fn.text(c.x) + unlessNegative)}
	}
	return l
}

// branches returns what runs when the condition that holds n is true, and when it is false.
func (fn *function) branches(n ast.Node) (taken, otherwise []ast.Stmt) {
	switch owner := fn.parent(n).(type) {
	case *ast.BinaryExpr:
		if owner.Op == token.LAND || owner.Op == token.LOR {
			return fn.branches(owner)
		}
	case *ast.UnaryExpr:
		otherwise, taken = fn.branches(owner)
		return taken, otherwise
	case *ast.AssignStmt: // the condition has a name, and its first use decides
		for use := range all[*ast.Ident](fn) {
			if value := fn.defined[fn.Uses[use]]; value != nil && ast.Unparen(value) == n && use.Pos() > n.End() {
				return fn.branches(use)
			}
		}
	case *ast.IfStmt:
		if block, ok := owner.Else.(*ast.BlockStmt); ok {
			return owner.Body.List, block.List
		}
		return owner.Body.List, fn.afterReturn(owner, owner.Body.List)
	case *ast.CaseClause:
		clauses, _ := fn.parents[owner].(*ast.BlockStmt)
		for _, clause := range clauses.List {
			if clause, ok := clause.(*ast.CaseClause); ok && clause.List == nil {
				return owner.Body, clause.Body
			}
		}
		return owner.Body, fn.afterReturn(fn.parents[clauses], owner.Body)
	}
	return nil, nil
}

// afterReturn returns the statement that follows s, if the branch of s returns.
func (fn *function) afterReturn(s ast.Node, branch []ast.Stmt) []ast.Stmt {
	block, ok := fn.parents[s].(*ast.BlockStmt)
	if !ok || !endsInReturn(branch) {
		return nil
	}
	rest := block.List[slices.IndexFunc(block.List, func(other ast.Stmt) bool { return other == s })+1:]
	return rest[:min(1, len(rest))]
}

func endsInReturn(list []ast.Stmt) bool {
	if len(list) == 0 {
		return false
	}
	_, ok := list[len(list)-1].(*ast.ReturnStmt)
	return ok
}

// settles reports whether the branch puts a fixed value in the place of c.x.
func (fn *function) settles(branch []ast.Stmt, c comparison) bool {
	fixed := func(e ast.Expr) bool {
		return is(fn.TypeOf(e), types.IsNumeric) &&
			(!fn.timed(e) || fn.overlaps(e, fn.bare(c.y)) && !fn.overlaps(e, fn.bare(c.x)) && !fn.isConstant(c.y) || fn.rank(e) <= 2 && fn.rank(c.x) > 2)
	}
	for _, s := range branch {
		if s, ok := s.(*ast.ReturnStmt); ok && len(s.Results) > 0 && fixed(s.Results[0]) {
			return true
		}
		if s, ok := s.(*ast.AssignStmt); ok && s.Tok == token.ASSIGN && fn.timed(s.Lhs[0]) && fixed(s.Rhs[0]) {
			return true
		}
	}
	return false
}

// overridesDefault matches the branch in "n := 1; if d > 0 { n = … }".
func (fn *function) overridesDefault(branch []ast.Stmt) bool {
	for _, s := range branch {
		for target, value := range assignments(s) {
			if first := fn.defined[fn.object(target)]; first != nil && fn.isConstant(first) && fn.timed(value) {
				return true
			}
		}
	}
	return false
}
