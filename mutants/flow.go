package mutants

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A flow knows which values are timed: durations, and the numbers and times
// computed from them. It goes by type and by assignment, never by name.
type flow struct {
	functions []*function
	declared  map[types.Object]*function
	timed     map[types.Object]bool // variables, fields, functions by their result, and types
	grew      bool
}

func analyse(files []*file) *flow {
	fl := &flow{declared: map[types.Object]*function{}, timed: map[types.Object]bool{}}
	for _, f := range files {
		fl.functions = append(fl.functions, functionsOf(f, fl)...)
		for n := range ast.Preorder(f.syntax) {
			if spec, ok := n.(*ast.TypeSpec); ok && isDuration(f.TypeOf(spec.Type)) {
				fl.mark(f.Defs[spec.Name])
			}
		}
	}
	for _, fn := range fl.functions {
		if fn.obj != nil {
			fl.declared[fn.obj] = fn
		}
	}
	fl.untilSettled((*function).spread)
	for _, fn := range fl.functions {
		fn.scales = fn.findScales()
		fn.converts = len(fn.scales) > 0 || fn.looksLikeConversion()
	}
	fl.untilSettled((*function).recruit)
	return fl
}

func (fl *flow) untilSettled(step func(*function)) {
	for fl.grew = true; fl.grew; {
		fl.grew = false
		for _, fn := range fl.functions {
			step(fn)
		}
	}
}

func (fl *flow) mark(obj types.Object) {
	if obj != nil && !fl.timed[obj] {
		fl.timed[obj], fl.grew = true, true
	}
}

// durationLike reports whether t is time.Duration or a type declared from it.
func (fl *flow) durationLike(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && (isDuration(t) || fl.timed[named.Obj()])
}

func (fn *function) timed(e ast.Expr) bool {
	t := fn.TypeOf(e)
	if fn.isConstant(e) || !is(t, types.IsNumeric) && !isTime(t) {
		return false
	}
	if fn.flow.durationLike(t) || fn.flow.timed[fn.object(e)] {
		return true
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return fn.timed(e.X)
	case *ast.UnaryExpr:
		return fn.timed(e.X)
	case *ast.BinaryExpr:
		return fn.timed(e.X) || fn.timed(e.Y)
	case *ast.CallExpr:
		callee := fn.called(e)
		return fn.takesTimed(e) || callee != nil && fn.flow.timed[callee.obj]
	}
	return false
}

func (fn *function) takesTimed(call *ast.CallExpr) bool {
	return receiver(call) != nil && fn.timed(receiver(call)) || slices.ContainsFunc(call.Args, fn.timed)
}

// spread marks what fn computes from timed values.
func (fn *function) spread() {
	for _, n := range fn.nodes {
		for target, value := range assignments(n) {
			if fn.timed(value) {
				fn.flow.mark(fn.object(target))
			}
		}
		switch n := n.(type) {
		case *ast.ReturnStmt:
			if len(n.Results) > 0 && fn.timed(n.Results[0]) {
				fn.flow.mark(fn.obj)
			}
		case *ast.BinaryExpr:
			// Whatever is divided by time.Second is a duration, even as a plain integer.
			if (n.Op == token.QUO || n.Op == token.REM) && fn.isTimeUnit(n.Y) {
				fn.markVariables(n.X)
			}
		case *ast.CallExpr:
			fn.spreadInto(n)
		}
	}
}

func (fn *function) spreadInto(call *ast.CallExpr) {
	signature, _ := fn.TypeOf(fn.definedAs(call.Fun)).(*types.Signature)
	if callee := fn.called(call); callee != nil {
		signature = callee.signature()
		if literal, ok := callee.decl.(*ast.FuncLit); ok {
			signature, _ = callee.TypeOf(literal).(*types.Signature)
		}
	} else if _, closure := fn.definedAs(call.Fun).(*ast.FuncLit); !closure {
		return
	}
	if signature == nil || !is(signature.Results(), types.IsNumeric) {
		return
	}
	for i, arg := range call.Args {
		if i < signature.Params().Len() && fn.timed(arg) {
			fn.flow.mark(signature.Params().At(i))
		}
	}
}

func (fn *function) definedAs(e ast.Expr) ast.Expr {
	if value := fn.defined[fn.object(e)]; value != nil {
		return value
	}
	return ast.Unparen(e)
}

func (fn *function) markVariables(e ast.Expr) {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok && fn.isLocal(fn.Uses[id]) && is(fn.TypeOf(id), types.IsNumeric) {
			fn.flow.mark(fn.Uses[id])
		}
	}
}

// isTimeUnit reports whether e names a constant Duration, converted or not.
func (fn *function) isTimeUnit(e ast.Expr) bool {
	origin, _ := fn.origin(e)
	named, ok := fn.object(origin).(*types.Const)
	return ok && isDuration(named.Type())
}

// looksLikeConversion reports whether fn goes from a duration to a plain integer, by whatever means.
func (fn *function) looksLikeConversion() bool {
	s := fn.signature()
	if s == nil || !is(s.Results(), types.IsInteger) || fn.flow.durationLike(s.Results().At(0).Type()) {
		return false
	}
	for param := range s.Params().Variables() {
		if fn.flow.durationLike(param.Type()) {
			return true
		}
	}
	return s.Recv() != nil && fn.flow.durationLike(s.Recv().Type())
}

// recruit draws in the callers of a conversion, which may hold its floor, and
// the helpers and constants that it relies on.
func (fn *function) recruit() {
	enlist := func(other *function) {
		fn.flow.grew = fn.flow.grew || !other.converts
		other.converts = true
	}
	for call := range all[*ast.CallExpr](fn) {
		if !fn.timed(call) {
			continue
		}
		callee := fn.called(call)
		switch {
		case callee == nil:
			if fn.callsForeignConversion(call) {
				enlist(fn)
			}
		case !callee.returnsNumber():
		case len(callee.scales) > 0 || callee.converts && callee.looksLikeConversion():
			enlist(fn)
		case fn.converts && fn.takesTimed(call) && callee.extremum() == "":
			enlist(callee)
		}
	}
	if fn.converts {
		for used := range fn.uses {
			if used.obj != nil && is(used.obj.Type(), types.IsNumeric) {
				enlist(used)
			}
		}
	}
}

func (fn *function) callsForeignConversion(call *ast.CallExpr) bool {
	_, name := fn.callee(call)
	t := fn.TypeOf(call)
	return name != "" && is(t, types.IsInteger) && !fn.flow.durationLike(t) &&
		slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return isDuration(fn.TypeOf(arg)) && fn.timed(arg) })
}

// delegates reports whether fn hands a timed value to a helper that may round it.
func (fn *function) delegates() bool {
	return fn.has(func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		if !ok || !fn.timed(call) {
			return false
		}
		callee := fn.called(call)
		if callee == nil {
			return fn.callsForeignConversion(call)
		}
		return callee != fn && slices.ContainsFunc(callee.reach(), func(helper *function) bool {
			return helper.converts && (len(helper.scales) > 0 || len(helper.ceilings()) > 0 || helper.looksLikeConversion())
		})
	})
}
