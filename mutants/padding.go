package mutants

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A sum is a chain of additions and subtractions, sorted into its parts.
type sum struct {
	constant float64
	unit     ast.Expr // a unit that is added and is not constant
	rest     string   // the other terms, each with its sign
}

func (s *sum) add(fn *function, e ast.Expr, sign float64) {
	if value, ok := fn.number(e); ok {
		s.constant += sign * value
		return
	}
	if e, ok := binary(ast.Unparen(e), token.ADD, token.SUB); ok {
		s.add(fn, e.X, sign)
		if e.Op == token.SUB {
			sign = -sign
		}
		s.add(fn, e.Y, sign)
		return
	}
	if x, ok := fn.converted(ast.Unparen(e)); ok {
		inner := *s
		if inner.add(fn, x, sign); inner.rest == s.rest { // as in int64(unit-1)
			*s = inner
			return
		}
	}
	switch {
	case sign > 0 && s.unit == nil && fn.isUnitText(e):
		s.unit = e
	case sign > 0:
		s.rest += " + " + fn.text(e)
	default:
		s.rest += " - " + fn.text(e)
	}
}

// paddedSum matches the sum in (d + unit - 1) / unit and in (d-1)/unit + 1.
func (fn *function) paddedSum(n ast.Node) (ceiling, bool) {
	e, ok := n.(ast.Expr)
	if !ok || !fn.isAddend(e) {
		return ceiling{}, false
	}
	var s sum
	s.add(fn, e, 1)
	rewrite := func(padding string) change {
		text := strings.TrimPrefix(s.rest+padding, " + ")
		if text == "" {
			text = "0"
		}
		return fn.replace(e, text)
	}
	if u, ok := fn.paddingUnit(s, e); ok {
		unit := fn.spell(u, e)
		return ceiling{rewrite(" + " + unit + "/2"), rewrite(""), rewrite(" + " + unit)}, true
	}
	if s.unit != nil || s.constant != -1 || s.rest == "" || !fn.has(fn.adds) {
		return ceiling{}, false
	}
	for _, scale := range fn.scales {
		if fn.feeds(e, scale.operand) {
			unit := fn.spell(scale.unit, e)
			return ceiling{rewrite(" - " + unit + "/2"), rewrite(" - " + unit), rewrite("")}, true
		}
	}
	return ceiling{}, false
}

// isAddend reports whether e is a whole timed sum, or all that += or Time.Add adds to a timed value.
func (fn *function) isAddend(e ast.Expr) bool {
	parent := fn.parents[e]
	if s, ok := parent.(*ast.AssignStmt); ok && s.Tok == token.ADD_ASSIGN {
		return e == s.Rhs[0] && fn.timed(s.Lhs[0])
	}
	if call, name := fn.callee(parent); name == "(time.Time).Add" && e == call.Args[0] && fn.timed(receiver(call)) {
		return true
	}
	_, isSum := binary(e, token.ADD, token.SUB)
	if !isSum || !fn.timed(e) {
		return false
	}
	_, inSum := binary(fn.parent(e), token.ADD, token.SUB)
	var s sum
	s.add(fn, e, 1)
	return !inSum && s.rest != ""
}

// paddingUnit returns the unit that s adds almost all of.
func (fn *function) paddingUnit(s sum, e ast.Expr) (unit, bool) {
	if s.unit != nil {
		return unit{expr: s.unit}, s.constant == -1
	}
	var units []unit
	for _, scale := range slices.Backward(fn.scales) { // the innermost first
		units = append(units, scale.unit)
	}
	if is(fn.TypeOf(e), types.IsFloat) {
		units = append(units, unit{size: 1})
	}
	i := slices.IndexFunc(units, func(u unit) bool { return s.constant >= 0.9*u.size && s.constant < u.size })
	if i < 0 {
		return unit{}, false
	}
	return units[i], true
}

// feeds reports whether operand is e, or a variable that e is assigned to.
func (fn *function) feeds(e, operand ast.Expr) bool {
	if origin, _ := fn.origin(operand); origin == e {
		return true
	}
	for target := range assignments(fn.parent(e)) {
		if obj := fn.object(target); obj != nil && obj == fn.object(fn.bare(operand)) {
			return true
		}
	}
	return false
}
