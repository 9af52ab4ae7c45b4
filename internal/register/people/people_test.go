package people

import (
	"fmt"
	"strings"
	"testing"
)

func TestIDsReadBack(t *testing.T) {
	for _, id := range []ID{1, 2, 1000, 1 << 20, LastID} {
		if ParseID(id.String()) != id || ParseID(strings.ToLower(id.String())) != id {
			t.Errorf("%d is written as %s, which reads as %d", id, id, ParseID(id.String()))
		}
	}
	for _, text := range []string{"", "P", "1", "PZZZZZZZZ", ID(1).String() + "0", ID(1).String()[1:]} {
		if id := ParseID(text); id != 0 {
			t.Errorf("%q reads as %d", text, id)
		}
	}
}

func TestInherit(t *testing.T) {
	// Each digit is a row. The last id given out is 5.
	for _, c := range []struct{ why, was, leaders, now, log string }{
		{"new rows join or start people", "1000", "0022", "1166", ""},
		{"the older id survives", "2221", "0000", "1111", "merge 2 1;"},
		{"the larger part keeps the id", "111", "011", "611", "split 1 6;"},
		{"a tie spares another id", "112", "010", "212", "split 1 2;"},
		{"an id falls back on its smaller part", "1222", "0003", "1112", "split 2 1;"},
		{"a retired id follows most of its rows", "12333", "01011", "12122", "split 3 1;merge 3 2;"},
	} {
		rows := make([]Row, len(c.was))
		for i := range rows {
			rows[i].Person = ID(c.was[i] - '0')
		}
		ids, changes, _ := Inherit(rows, func(i int) uint32 { return uint32(c.leaders[i] - '0') }, 5)
		var now, log string
		for _, id := range ids {
			now += fmt.Sprint(uint32(id))
		}
		for _, change := range changes {
			log += fmt.Sprintf("%s %d %d;", change.Kind, change.Person, change.Into)
		}
		if now != c.now || log != c.log {
			t.Errorf("%s: got %s and %q", c.why, now, log)
		}
	}
}
