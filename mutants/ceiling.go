package mutants

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"time"
)

// A ceiling is a place that rounds up, with the three ways to get it wrong.
type ceiling struct{ toRound, toTrunc, toPlusOne change }

func (fn *function) ceilings() []ceiling {
	var found []ceiling
	for _, n := range fn.nodes {
		for _, match := range []func(ast.Node) (ceiling, bool){fn.mathCeil, fn.remainderTest, fn.paddedSum} {
			if c, ok := match(n); ok {
				found = append(found, c)
			}
		}
	}
	return found
}

// mathCeil matches math.Ceil(x) and -math.Floor(-x).
func (fn *function) mathCeil(n ast.Node) (ceiling, bool) {
	call, name := fn.callee(n)
	minus, _ := fn.parent(n).(*ast.UnaryExpr)
	down, plusOne := "Floor", " + 1)"
	switch {
	case name == "math.Floor" && minus != nil && minus.Op == token.SUB:
		down, plusOne = "Ceil", " - 1)"
	case name != "math.Ceil":
		return ceiling{}, false
	}
	toPlusOne := fn.rename(call, down)
	toPlusOne.edits = append(toPlusOne.edits, fn.around(call, "(", plusOne)...)
	return ceiling{fn.rename(call, "Round"), fn.rename(call, "Trunc"), toPlusOne}, fn.timed(call)
}

// remainderTest matches the question "is anything left over?" in code that then
// adds a unit. Changing the question serves whatever shape its branches have.
func (fn *function) remainderTest(n ast.Node) (ceiling, bool) {
	rest, unit, yes, ok := fn.leftOver(n)
	if !ok || !fn.has(fn.adds) {
		return ceiling{}, false
	}
	ask := func(format string, args ...any) change {
		text := fmt.Sprintf(format, args...)
		if _, wasCall := n.(*ast.CallExpr); wasCall {
			text = "(" + text + ")"
		}
		return fn.replace(n, text)
	}
	op := token.LSS
	if yes {
		op = token.GEQ
	}
	return ceiling{ask("2*%s %v %s", rest, op, unit), ask("%s %v %s", rest, op, unit), ask("%s %v 0", rest, op)}, true
}

// leftOver returns, if n asks whether a timed value is whole, the text of the
// remainder and of the unit, and whether true means that something is left.
func (fn *function) leftOver(n ast.Node) (rest, unit string, yes, ok bool) {
	for _, c := range readings(n) {
		if u, isRemainder := fn.remainder(c.x); isRemainder {
			zero, one := fn.isNumber(c.y, 0), fn.isNumber(c.y, 1)
			some := zero && (c.op == token.GTR || c.op == token.NEQ) || one && c.op == token.GEQ
			none := zero && (c.op == token.LEQ || c.op == token.EQL) || one && c.op == token.LSS
			return fn.atom(c.x), fn.spell(u, c.x), some, some || none
		}
		if u, isWhole := fn.wholePart(c.x); isWhole && fn.timed(c.y) && !fn.isUnitText(c.y) && c.op != token.GTR && c.op != token.LEQ {
			return fmt.Sprintf("(%s - %s)", fn.text(c.y), fn.atom(c.x)), fn.spell(u, c.x), c.op == token.LSS || c.op == token.NEQ, true
		}
	}
	if call, name := fn.callee(n); name == "(time.Time).Before" || name == "(time.Time).After" || name == "(time.Time).Equal" {
		for _, pair := range [][2]ast.Expr{{receiver(call), call.Args[0]}, {call.Args[0], receiver(call)}} {
			if u, isWhole := fn.wholePart(pair[0]); isWhole {
				return fmt.Sprintf("%s.Sub(%s)", fn.text(pair[1]), fn.text(pair[0])), fn.atom(u.expr), name != "(time.Time).Equal", true
			}
		}
	}
	return "", "", false, false
}

// remainder matches d%unit, d minus its whole part, math.Mod, math.Modf and t.Nanosecond().
func (fn *function) remainder(e ast.Expr) (unit, bool) {
	origin, _ := fn.origin(e)
	if !fn.timed(origin) {
		return unit{}, false
	}
	if e, ok := binary(origin, token.REM); ok {
		return fn.unitOf(e.Y), fn.isUnit(e.Y, e.X)
	}
	if e, ok := binary(origin, token.SUB); ok {
		return fn.wholePart(e.Y)
	}
	switch call, name := fn.callee(origin); name {
	case "math.Mod":
		return fn.unitOf(call.Args[1]), true
	case "math.Modf":
		return unit{size: 1}, fn.isSecondResult(e, call)
	case "(time.Time).Nanosecond":
		return unit{size: float64(time.Second)}, true
	}
	return unit{}, false
}

func (fn *function) isSecondResult(e ast.Expr, call *ast.CallExpr) bool {
	s, ok := fn.parent(call).(*ast.AssignStmt)
	return ok && len(s.Lhs) == 2 && fn.object(s.Lhs[1]) == fn.object(fn.bare(e))
}

// wholePart matches count*unit, d.Truncate(unit), d - d%unit, and a float without its fraction.
func (fn *function) wholePart(e ast.Expr) (unit, bool) {
	origin, cut := fn.origin(e)
	if cut && is(fn.TypeOf(e), types.IsFloat) {
		return unit{size: 1}, true
	}
	if e, ok := binary(origin, token.MUL); ok && !fn.isConstant(e) {
		for _, factor := range []ast.Expr{e.Y, e.X} {
			if fn.isUnitText(factor) || fn.isTimeUnit(factor) {
				return fn.unitOf(factor), true
			}
		}
	}
	if e, ok := binary(origin, token.SUB); ok {
		if rest, _ := fn.origin(e.Y); fn.timed(rest) {
			if rest, ok := binary(rest, token.REM); ok {
				return fn.unitOf(rest.Y), true
			}
		}
	}
	switch call, name := fn.callee(origin); name {
	case "(time.Duration).Truncate", "(time.Time).Truncate", "(time.Duration).Round":
		return fn.unitOf(call.Args[0]), fn.timed(call)
	case "math.Floor", "math.Trunc":
		return unit{size: 1}, fn.timed(call)
	}
	return unit{}, false
}

func (fn *function) adds(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.IncDecStmt:
		return n.Tok == token.INC
	case *ast.AssignStmt:
		return n.Tok == token.ADD_ASSIGN && is(fn.TypeOf(n.Lhs[0]), types.IsNumeric)
	case *ast.BinaryExpr:
		return n.Op == token.ADD && fn.timed(n)
	}
	_, name := fn.callee(n)
	return name == "(time.Time).Add"
}

// unknownCeilings rounds the argument on entry, which turns a ceiling of any
// shape into rounding to the nearest. It serves where no other shape matched.
func (fn *function) unknownCeilings() []change {
	if len(fn.ceilings())+len(fn.roundings()) > 0 || !fn.adjusts() || fn.has(fn.usesHalf) || fn.delegates() {
		return nil
	}
	for _, s := range fn.scales {
		signature, body := fn.enclosing(s.node)
		if body == nil || s.unit.size == 0 || !isDuration(fn.TypeOf(fn.bare(s.operand))) {
			continue
		}
		for _, field := range signature.Params.List {
			if isDuration(fn.TypeOf(field.Type)) && len(field.Names) > 0 && field.Names[0].Name != "_" {
				name, size := field.Names[0].Name, time.Duration(s.unit.size)
				brace := fn.between(body.Lbrace, body.Lbrace+1, fmt.Sprintf("{ %s = %[1]s.Round(%d);", name, size))
				return []change{{brace.start, brace.end, []edit{brace}, fmt.Sprintf("{ %s = %[1]s.Round(%v)", name, size)}}
			}
		}
	}
	return nil
}

// usesHalf matches a sign that fn rounds to the nearest already.
func (fn *function) usesHalf(n ast.Node) bool {
	e, ok := n.(ast.Expr)
	if !ok {
		return false
	}
	value, ok := fn.number(e)
	return ok && (value == 2 || value == 0.5 || slices.ContainsFunc(fn.scales, func(s scale) bool { return value != 0 && 2*value == s.unit.size }))
}
