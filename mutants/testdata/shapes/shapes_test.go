package shapes

import "testing"

func TestStart(t *testing.T) {
	if inInit != 36 {
		t.Fail()
	}
}

func TestShapes(t *testing.T) {
	doubled, _ := Deferred(2)
	if Labelled([][]bool{{false, true, false}, {false}}) != 2 || doubled != 6 || Counter()() == 0 ||
		!Grouped(false, false, true) || Milliseconds(1e6) != 1 || Join("") == "?" {
		t.Fail()
	}
}
