package mutants

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// An entry is a way to call a pure conversion with one TTL.
type entry struct {
	fn    *function
	index int

	// The call as Go and as a reader sees it, with input where the TTL goes.
	code, shown string
	results     *types.Tuple
}

const input = "\x00"

// entries returns the calls that may be used to tell a mutant from the original, the plainest first.
func entries(functions []*function) []*entry {
	var found []*entry
	for _, fn := range functions {
		if _, isFunc := fn.obj.(*types.Func); isFunc && fn.converts && !fn.cgo && fn.name != "_" {
			if e, ok := fn.entry(); ok && fn.pure() {
				found = append(found, e)
			}
		}
	}
	awkward := func(e *entry) int {
		n := strings.Count(e.shown, ",")
		if !e.fn.obj.Exported() {
			n++
		}
		return n
	}
	slices.SortStableFunc(found, func(a, b *entry) int { return awkward(a) - awkward(b) })
	for i, e := range found {
		e.index = i
	}
	return found
}

// An arguments builds the values of a call. The first duration that is not a unit is the TTL.
type arguments struct {
	fn     *function
	hasTTL bool
}

func (a *arguments) value(v *types.Var) (code, shown string, ok bool) {
	t := v.Type()
	switch {
	case isTime(t):
		return "_ttlcheckTime.Unix(1700000000, 0)", "time.Unix(1700000000, 0)", true
	case types.Identical(t, types.Typ[types.Bool]):
		return "false", "false", true
	case !a.fn.flow.durationLike(t):
		return "", "", false
	}
	code, shown = "d", input
	if a.hasTTL || slices.ContainsFunc(a.fn.reach(), func(fn *function) bool { return fn.dividesBy(v) }) {
		code, shown = "_ttlcheckTime.Second", "1s"
	}
	a.hasTTL = a.hasTTL || shown == input
	if isDuration(t) {
		return code, shown, true
	}
	name, ok := a.localName(t)
	return fmt.Sprintf("%s(%s)", name, code), fmt.Sprintf("%s(%s)", name, shown), ok
}

func (a *arguments) localName(t types.Type) (string, bool) {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() != a.fn.pkg.Types || named.TypeParams().Len() > 0 {
		return "", false
	}
	return named.Obj().Name(), true
}

// receiver returns a named duration, or a struct in which only the durations that fn reads are set.
func (a *arguments) receiver(v *types.Var) (code, shown string, ok bool) {
	t := v.Type()
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	fields, isStruct := t.Underlying().(*types.Struct)
	if !isStruct {
		return a.value(v)
	}
	var codes, showns []string
	for field := range fields.Fields() {
		if a.fn.flow.durationLike(field.Type()) && (!a.hasTTL && a.fn.reads(field) || a.fn.dividesBy(field)) {
			if code, shown, ok := a.value(field); ok {
				codes, showns = append(codes, field.Name()+": "+code), append(showns, field.Name()+": "+shown)
			}
		}
	}
	name, ok := a.localName(t)
	return fmt.Sprintf("(&%s{%s})", name, strings.Join(codes, ", ")), fmt.Sprintf("%s{%s}", name, strings.Join(showns, ", ")), ok
}

func (fn *function) reads(field *types.Var) bool {
	return slices.ContainsFunc(fn.reach(), func(reached *function) bool {
		for id := range all[*ast.Ident](reached) {
			if reached.Uses[id] == field {
				return true
			}
		}
		return false
	})
}

func (fn *function) entry() (*entry, bool) {
	signature, codeTypes, shownTypes, ok := fn.instance()
	if !ok || signature.Results().Len() == 0 || signature.Variadic() {
		return nil, false
	}
	for result := range signature.Results().Variables() {
		if verb(result.Type()) == "" {
			return nil, false
		}
	}
	a := arguments{fn: fn}
	var codes, showns []string
	for param := range signature.Params().Variables() {
		code, shown, ok := a.value(param)
		if !ok {
			return nil, false
		}
		codes, showns = append(codes, code), append(showns, shown)
	}
	e := &entry{
		fn: fn, results: signature.Results(),
		code:  fmt.Sprintf("%s%s(%s)", fn.name, codeTypes, strings.Join(codes, ", ")),
		shown: fmt.Sprintf("%s%s(%s)", fn.name, shownTypes, strings.Join(showns, ", ")),
	}
	if signature.Recv() != nil {
		code, shown, ok := a.receiver(signature.Recv())
		if !ok {
			return nil, false
		}
		e.code, e.shown = code+"."+e.code, shown+"."+e.shown
	}
	return e, a.hasTTL
}

// instance returns fn's signature with its type parameters filled in: Duration
// for one that types the first parameter, and otherwise int64 or int.
func (fn *function) instance() (signature *types.Signature, code, shown string, ok bool) {
	signature = fn.signature()
	if signature.TypeParams().Len() == 0 {
		return signature, "", "", true
	}
	for _, integer := range []types.Type{types.Typ[types.Int64], types.Typ[types.Int]} {
		var (
			args  []types.Type
			names []string
		)
		for param := range signature.TypeParams().TypeParams() {
			arg := integer
			if time := fn.timePackage(); time != nil && signature.Params().Len() > 0 && signature.Params().At(0).Type() == param {
				arg = time.Scope().Lookup("Duration").Type()
			}
			args, names = append(args, arg), append(names, arg.String())
		}
		if instance, err := types.Instantiate(nil, signature, args, true); err == nil {
			shown = "[" + strings.Join(names, ", ") + "]"
			return instance.(*types.Signature), strings.ReplaceAll(shown, "time.", "_ttlcheckTime."), shown, true
		}
	}
	return nil, "", "", false
}

func (fn *function) timePackage() *types.Package {
	imports := fn.pkg.Types.Imports()
	if i := slices.IndexFunc(imports, func(pkg *types.Package) bool { return pkg.Path() == "time" }); i >= 0 {
		return imports[i]
	}
	return nil
}

// verb returns how to print a result without calling a method of the user's, or "".
func verb(t types.Type) string {
	switch {
	case isPlain(t) && !is(t, types.IsString) || isError(t):
		return "%v"
	case isPlain(t):
		return "%q"
	case is(t, types.IsInteger):
		return "%d"
	}
	return ""
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }
