// Package text keeps other people's text from being read as markup or as commands.
package text

import (
	"strconv"
	"strings"
	"unicode"
)

// Plain escapes what a terminal or a GitHub Actions log would act on.
func Plain(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsPrint(r) || r == '\n' || r == '\t' {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	lines := strings.Split(strings.ReplaceAll(b.String(), "##[", `##\[`), "\n")
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			lines[i] = `\` + line
		}
	}
	return strings.Join(lines, "\n")
}

// Line puts s on one line of at most width characters.
func Line(s string, width int) string {
	runes := []rune(strings.Join(strings.Fields(s), " "))
	if len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return string(runes)
}

// Quote sets the last lines of a program's output apart from our own words.
func Quote(output string) string {
	const most = 20
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(output, "\r\n", "\n")), "\n")
	return "\n  | " + strings.Join(lines[max(0, len(lines)-most):], "\n  | ")
}

// Code returns s as a Markdown code span that fits in a table cell.
func Code(s string) string {
	s = Plain(Line(s, 300))
	if s == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if fence != "`" {
		s = " " + s + " "
	}
	return fence + strings.ReplaceAll(s, "|", `\|`) + fence
}

// Block returns s as a fenced Markdown code block.
func Block(s string) string {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence + "text\n" + Plain(s) + "\n" + fence + "\n"
}

// Row returns a row of a Markdown table.
func Row(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
