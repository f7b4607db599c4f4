package text

import (
	"strings"
	"testing"
)

func TestTextStaysText(t *testing.T) {
	for _, row := range []struct{ got, want string }{
		{Plain("a\x1b[2J\r\u202e\té\n"), `a\x1b[2J\r\u202e` + "\té\n"},
		{Plain("ok\n  ::error::x ##[group]"), "ok\n\\  ::error::x ##\\[group]"},
		{Line(" a\n\tb ", 3), "a b"},
		{Line("ééééé", 3), "éé…"},
		{Quote("a\r\nb\n"), "\n  | a\n  | b"},
		{Quote("first\n" + strings.Repeat("x\n", 20)), strings.Repeat("\n  | x", 20)},
		{Code(""), ""},
		{Code("a || <b>\nc"), "`a \\|\\| <b> c`"},
		{Code("`a``"), "``` `a`` ```"},
		{Block("```"), "````text\n```\n````\n"},
	} {
		if row.got != row.want {
			t.Errorf("got %q, want %q", row.got, row.want)
		}
	}
}
