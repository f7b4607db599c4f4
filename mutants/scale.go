package mutants

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// A unit is what a timed value is divided by.
type unit struct {
	expr ast.Expr // nil where a method such as Seconds implies it
	size float64  // 0 unless it is constant
}

// A scale is a place where a timed value is measured in a unit.
type scale struct {
	node    ast.Node
	operand ast.Expr
	unit    unit
	method  string // empty for a division, "%" for a remainder
}

// impliedUnits holds the nanoseconds in what each method counts.
var impliedUnits = map[string]float64{
	"(time.Duration).Hours": 3600e9, "(time.Duration).Minutes": 60e9, "(time.Duration).Seconds": 1e9,
	"(time.Duration).Milliseconds": 1e6, "(time.Duration).Microseconds": 1e3,
	"(time.Time).Unix": 1e9, "(time.Time).UnixMilli": 1e6, "(time.Time).UnixMicro": 1e3,
}

func (fn *function) unitOf(e ast.Expr) unit {
	origin, _ := fn.origin(e)
	size, _ := fn.number(origin)
	return unit{e, size}
}

// spell writes u so that it can be added to or compared with e.
func (fn *function) spell(u unit, e ast.Expr) string {
	switch {
	case u.expr != nil && types.Identical(fn.TypeOf(u.expr), fn.TypeOf(e)):
		return fn.atom(u.expr)
	case u.expr != nil && types.Identical(fn.TypeOf(fn.bare(u.expr)), fn.TypeOf(e)):
		return fn.atom(fn.bare(u.expr))
	case u.size != 0 && is(fn.TypeOf(e), types.IsFloat):
		return strconv.FormatFloat(u.size, 'f', 1, 64)
	case u.size != 0:
		return strconv.FormatFloat(u.size, 'f', 0, 64)
	}
	return fmt.Sprintf("%s(%s)", fn.typeName(fn.TypeOf(e)), fn.text(u.expr))
}

func (fn *function) findScales() []scale {
	var scales []scale
	for _, n := range fn.nodes {
		if s, ok := fn.scaleAt(n); ok && fn.timed(s.operand) && !fn.onlyLogged(n) {
			scales = append(scales, s)
		}
	}
	return scales
}

func (fn *function) scaleAt(n ast.Node) (scale, bool) {
	if e, ok := binary(n, token.QUO, token.REM); ok {
		return scale{n, e.X, fn.unitOf(e.Y), strings.Trim(e.Op.String(), "/")}, fn.isUnit(e.Y, e.X)
	}
	if s, ok := n.(*ast.AssignStmt); ok && s.Tok == token.QUO_ASSIGN {
		return scale{n, s.Lhs[0], fn.unitOf(s.Rhs[0]), ""}, fn.isUnit(s.Rhs[0], s.Lhs[0])
	}
	call, name := fn.callee(n)
	_, method, _ := strings.Cut(name, ").")
	if size, ok := impliedUnits[name]; ok {
		return scale{n, receiver(call), unit{size: size}, method}, true
	}
	if strings.HasPrefix(name, "(time.") && (method == "Truncate" || method == "Round") {
		return scale{n, receiver(call), fn.unitOf(call.Args[0]), method}, true
	}
	return scale{}, false
}

// isUnit tells a change of unit from taking a half or an average.
func (fn *function) isUnit(divisor, dividend ast.Expr) bool {
	u, inNanoseconds := fn.unitOf(divisor), fn.flow.durationLike(fn.TypeOf(dividend))
	if u.size != 0 {
		return fn.isTimeUnit(divisor) || u.size >= 1000 || u.size >= 60 && !inNanoseconds
	}
	origin, _ := fn.origin(divisor)
	return fn.timed(origin) || !inNanoseconds && fn.isParameter(fn.object(origin))
}

func (fn *function) onlyLogged(n ast.Node) bool {
	_, name := fn.callee(fn.parent(n))
	name = strings.TrimLeft(name, "(*")
	return name == "fmt.Errorf" || strings.HasPrefix(name, "log.") || strings.HasPrefix(name, "log/slog.")
}

func (fn *function) isUnitText(e ast.Expr) bool {
	return slices.ContainsFunc(fn.scales, func(s scale) bool {
		return s.unit.expr != nil && fn.text(fn.bare(s.unit.expr)) == fn.text(fn.bare(e))
	})
}

// wrongUnits counts in a unit a thousand times too small.
func (fn *function) wrongUnits() []change {
	var changes []change
	smaller := func(shown ast.Node, u ast.Expr) {
		if fn.unitOf(u).size >= 60 {
			changes = append(changes, fn.change(shown, fn.swap(u, fmt.Sprintf("(%s / %d)", fn.atom(u), min(1000, int(fn.unitOf(u).size))))))
		}
	}
	for _, s := range fn.scales {
		switch {
		case readings(fn.parent(s.node)) != nil || s.method == "%" || s.method == "Truncate" || s.method == "Round":
		case s.method == "":
			smaller(s.node, s.unit.expr)
		default:
			changes = append(changes, fn.change(s.node, fn.around(s.node, "(", " * 1000)")...))
		}
	}
	for call := range all[*ast.CallExpr](fn) {
		for i, arg := range call.Args {
			if callee := fn.called(call); callee != nil && callee.takesUnitAt(i) {
				smaller(arg, arg)
			}
		}
	}
	return changes
}

func (fn *function) takesUnitAt(i int) bool {
	s := fn.signature()
	return s != nil && i < s.Params().Len() && fn.dividesBy(s.Params().At(i))
}

func (fn *function) dividesBy(v types.Object) bool {
	return slices.ContainsFunc(fn.scales, func(s scale) bool {
		if s.unit.expr == nil {
			return false
		}
		origin, _ := fn.origin(s.unit.expr)
		return fn.object(origin) == v
	})
}

// roundings turns rounding to the nearest into truncation.
func (fn *function) roundings() []change {
	var changes []change
	if len(fn.ceilings()) > 0 {
		return nil
	}
	for _, n := range fn.nodes {
		switch call, name := fn.callee(n); name {
		case "math.Round", "math.RoundToEven":
			if fn.timed(call) {
				changes = append(changes, fn.rename(call, "Trunc"))
			}
		case "(time.Duration).Round", "(time.Time).Round":
			if fn.timed(receiver(call)) && !fn.isNumber(call.Args[0], 0) && !fn.onlyLogged(call) {
				changes = append(changes, fn.rename(call, "Truncate"))
			}
		}
	}
	return changes
}

// truncations rounds up where fn plainly truncates. It leaves alone code that
// rounds in some other way, where the mutant might change nothing.
func (fn *function) truncations() []change {
	if len(fn.ceilings())+len(fn.roundings()) > 0 || fn.adjusts() || fn.delegates() || fn.has(fn.mayRound) {
		return nil
	}
	var explicit, implicit []change
	for _, n := range fn.nodes {
		if call, name := fn.callee(n); (name == "math.Floor" || name == "math.Trunc") && fn.timed(call) {
			explicit = append(explicit, fn.rename(call, "Ceil"))
		}
	}
	for _, s := range fn.scales {
		result, _ := s.node.(ast.Expr)
		if result == nil || s.method == "%" || s.method == "Round" || readings(fn.parent(s.node)) != nil ||
			is(fn.TypeOf(result), types.IsFloat) && !fn.has(fn.cutsFraction) {
			continue
		}
		before, after := "(", fmt.Sprintf(" + %s - 1)", fn.spell(s.unit, s.operand))
		if isTime(fn.TypeOf(s.operand)) {
			before, after = "", fmt.Sprintf(".Add(%.0f - 1)", s.unit.size)
		}
		c := fn.change(s.node, fn.around(s.operand, before, after)...)
		if s.method == "Truncate" {
			explicit = append(explicit, c)
		} else {
			implicit = append(implicit, c)
		}
	}
	if len(explicit) > 0 {
		return explicit
	}
	return implicit
}

// mayRound matches a timed float that goes through a function value, which could be any rounding.
func (fn *function) mayRound(n ast.Node) bool {
	call, name := fn.callee(n)
	return call != nil && name == "" && !fn.Types[call.Fun].IsType() && is(fn.TypeOf(call), types.IsFloat) && fn.takesTimed(call)
}

// adjusts reports whether fn takes a remainder or adds a constant to a timed value.
func (fn *function) adjusts() bool {
	return fn.has(func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.IncDecStmt:
			return fn.timed(n.X)
		case *ast.AssignStmt:
			return (n.Tok == token.ADD_ASSIGN || n.Tok == token.SUB_ASSIGN) && fn.timed(n.Lhs[0])
		case *ast.BinaryExpr:
			isSum := n.Op == token.ADD || n.Op == token.SUB
			return fn.timed(n) && (n.Op == token.REM || isSum && (fn.isConstant(n.X) || fn.isConstant(n.Y) || fn.mentionsUnit(n.Y)))
		}
		return false
	})
}

func (fn *function) mentionsUnit(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if part, ok := n.(ast.Expr); ok && !fn.isConstant(part) && fn.isUnitText(part) {
			return true
		}
	}
	return false
}
