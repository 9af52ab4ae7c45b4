package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bloomlink/bloomlink/internal/invent"
)

// invent ROWS OVERLAP A B adds invented people to two files.
func inventPair(ts *testscript.TestScript, args []string) {
	a, b := invent.Pair(1, int(number(ts, args[0])), number(ts, args[1]))
	appendRows(ts, args[2], a.AppendCSV(nil))
	appendRows(ts, args[3], b.AppendCSV(nil))
}

// duplicated ROWS FILE adds invented people, some of them several times.
func inventDuplicated(ts *testscript.TestScript, args []string) {
	appendRows(ts, args[1], invent.Duplicated(1, int(number(ts, args[0]))).AppendCSV(nil))
}

// repeat ROWS FILE LINE adds copies of a line, whose %d counts from 1.
func repeatLine(ts *testscript.TestScript, args []string) {
	var rows []byte
	for i := range int(number(ts, args[0])) {
		rows = fmt.Appendf(rows, args[2]+"\n", i+1)
	}
	appendRows(ts, args[1], rows)
}

// reverse FILE turns round the rows below the header.
func reverseRows(ts *testscript.TestScript, args []string) {
	lines := slices.Collect(strings.Lines(ts.ReadFile(args[0])))
	slices.Reverse(lines[1:])
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(lines, "")), 0o600))
}

// f1 LEAST CLUSTERS, or f1 LEAST LINKS SHARED, scores a result on invented people.
func checkF1(ts *testscript.TestScript, args []string) {
	pairs := func(yield func(string, string) bool) {
		for _, line := range slices.Collect(strings.Lines(ts.ReadFile(args[1])))[1:] {
			if cells := strings.Split(line, ","); !yield(cells[0], cells[1]) {
				return
			}
		}
	}
	f1 := invent.ClusterF1(pairs)
	if len(args) == 3 {
		f1 = invent.LinkF1(pairs, int(number(ts, args[2])))
	}
	if f1 < number(ts, args[0]) {
		ts.Fatalf("F1 is %.4f", f1)
	}
}

func appendRows(ts *testscript.TestScript, name string, rows []byte) {
	content, err := os.ReadFile(ts.MkAbs(name))
	if os.IsNotExist(err) {
		content, err = []byte(invent.Header), nil
	}
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(name), append(content, rows...), 0o600))
}

func number(ts *testscript.TestScript, arg string) float64 {
	n, err := strconv.ParseFloat(arg, 64)
	ts.Check(err)
	return n
}
