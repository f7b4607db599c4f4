package mutants

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// operators holds, for each of gremlins' mutators, the token that it puts in
// the place of another. Its report says where and which, but not what with.
var operators = map[string]map[token.Token]token.Token{
	"arithmetic-base":       {token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.QUO, token.QUO: token.MUL, token.REM: token.MUL},
	"conditionals-boundary": {token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR},
	"conditionals-negation": {
		token.LSS: token.GEQ, token.LEQ: token.GTR, token.GTR: token.LEQ, token.GEQ: token.LSS, token.EQL: token.NEQ, token.NEQ: token.EQL,
	},
	"increment-decrement": {token.INC: token.DEC, token.DEC: token.INC},
	"invert-assignments": { // without %=, which gremlins turns into itself
		token.ADD_ASSIGN: token.SUB_ASSIGN, token.SUB_ASSIGN: token.ADD_ASSIGN, token.MUL_ASSIGN: token.QUO_ASSIGN, token.QUO_ASSIGN: token.MUL_ASSIGN,
	},
	"invert-bitwise": {
		token.AND: token.OR, token.OR: token.AND, token.XOR: token.AND, token.AND_NOT: token.AND, token.SHL: token.SHR, token.SHR: token.SHL,
	},
	"invert-bwassign": {
		token.AND_ASSIGN: token.OR_ASSIGN, token.OR_ASSIGN: token.AND_ASSIGN, token.XOR_ASSIGN: token.AND_ASSIGN,
		token.AND_NOT_ASSIGN: token.AND_ASSIGN, token.SHL_ASSIGN: token.SHR_ASSIGN, token.SHR_ASSIGN: token.SHL_ASSIGN,
	},
	"invert-logical":   {token.LAND: token.LOR, token.LOR: token.LAND},
	"invert-loopctrl":  {token.BREAK: token.CONTINUE, token.CONTINUE: token.BREAK},
	"invert-negatives": {token.SUB: token.ADD},
	"remove-self-assignments": {
		token.ADD_ASSIGN: token.ASSIGN, token.SUB_ASSIGN: token.ASSIGN, token.MUL_ASSIGN: token.ASSIGN, token.QUO_ASSIGN: token.ASSIGN,
		token.REM_ASSIGN: token.ASSIGN, token.AND_ASSIGN: token.ASSIGN, token.OR_ASSIGN: token.ASSIGN, token.XOR_ASSIGN: token.ASSIGN,
		token.SHL_ASSIGN: token.ASSIGN, token.SHR_ASSIGN: token.ASSIGN, token.AND_NOT_ASSIGN: token.ASSIGN,
	},
}

// ruleName turns gremlins' CONDITIONALS_BOUNDARY into the name that its settings use.
func ruleName(s string) string { return strings.ReplaceAll(strings.ToLower(s), "_", "-") }

// operatorMutants has gremlins find the mutants in the given functions.
func operatorMutants(ctx context.Context, g *gremlins, functions []*function, enabled []string) ([]*mutant, error) {
	staged, names := map[string]string{}, map[*file]string{}
	for _, fn := range functions {
		if names[fn.file] == "" {
			names[fn.file] = fmt.Sprintf("f%d.go", len(staged))
			// Without its //line comments, gremlins reports the file's true positions.
			staged[names[fn.file]] = strings.NewReplacer("//line ", "//LINE ", "/*line ", "/*LINE ").Replace(fn.source)
		}
	}
	records, err := g.unleash(ctx, staged, enabled, 1, nil)
	if err != nil {
		return nil, err
	}
	found := map[place][]string{}
	for _, r := range records {
		found[r.place] = append(found[r.place], ruleName(r.mutator))
	}

	var mutants []*mutant
	for _, fn := range functions {
		for _, n := range fn.nodes {
			op, pos := operatorOf(n)
			if !pos.IsValid() {
				continue
			}
			at := fn.position(fn.offset(pos))
			var made []token.Token // two mutators turn - into +
			for _, rule := range slices.Sorted(slices.Values(found[place{names[fn.file], at.Line, at.Column}])) {
				if to, ok := operators[rule][op]; ok && !slices.Contains(made, to) {
					made, mutants = append(made, to), append(mutants, fn.operatorMutant(n, rule, to))
				}
			}
		}
	}
	return mutants, nil
}

func operatorOf(n ast.Node) (token.Token, token.Pos) {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		return n.Op, n.OpPos
	case *ast.UnaryExpr:
		return n.Op, n.OpPos
	case *ast.AssignStmt:
		return n.Tok, n.TokPos
	case *ast.IncDecStmt:
		return n.Tok, n.TokPos
	case *ast.BranchStmt:
		return n.Tok, n.TokPos
	}
	return token.ILLEGAL, token.NoPos
}

func (fn *function) operatorMutant(n ast.Node, rule string, to token.Token) *mutant {
	from, pos := operatorOf(n)
	swap := fn.between(pos, pos+token.Pos(len(from.String())), to.String())
	// A space keeps a+-b from becoming a--b, and a*/*c*/b from starting a comment.
	if strings.ContainsAny(fn.source[swap.start-1:swap.start], "+-&") {
		swap.text = " " + swap.text
	}
	if strings.ContainsAny(fn.source[swap.end:min(swap.end+1, len(fn.source))], "+-&*/^<=") {
		swap.text += " "
	}
	m := &mutant{
		change: fn.change(n, swap), fn: fn, rule: rule, operator: true, at: swap.start,
		advice: "add a test whose result depends on this operator",
	}
	signature, body := fn.enclosing(n)
	m.body = body

	switch n := n.(type) {
	case *ast.BinaryExpr:
		// gremlins changes the tree, so the operands stay as they were grouped.
		for _, operand := range []ast.Expr{n.X, n.Y} {
			inner, ok := operand.(*ast.BinaryExpr)
			if ok && (inner.Op.Precedence() < to.Precedence() || inner.Op.Precedence() == to.Precedence() && operand == n.Y) {
				m.edits = append(m.edits, fn.around(operand, "(", ")")...)
			}
		}
		if _, nested := fn.parents[n].(*ast.BinaryExpr); nested && to.Precedence() < from.Precedence() {
			m.edits = append(m.edits, fn.around(n, "(", ")")...)
		}
	case *ast.UnaryExpr:
		if to == token.OR { // &x has become |x, which would not even parse
			m.status, m.settled = notViable, true
		}
	case *ast.BranchStmt:
		// A new break may leave the function without a return. Only the compiler
		// can tell, since a woven copy would run on into the original.
		if to == token.BREAK && signature.Results != nil && !endsInReturn(body.List) {
			m.body = nil
		}
	}
	return m
}
