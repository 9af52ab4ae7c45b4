package main

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// garble FILE SHARE COLUMN... puts random letters in a share of the cells of each column, counted from 0.
func garble(ts *testscript.TestScript, args []string) {
	lines, random := slices.Collect(strings.Lines(ts.ReadFile(args[0]))), rand.New(rand.NewPCG(1, 2))
	shift := func(r rune) rune {
		for _, first := range "aA" {
			if r >= first && r < first+26 {
				return first + random.Int32N(26)
			}
		}
		return r
	}
	for i := 1; i < len(lines); i++ {
		cells := strings.Split(lines[i], ",")
		for _, arg := range args[2:] {
			if column := int(number(ts, arg)); random.Float64() < number(ts, args[1]) {
				cells[column] = strings.Map(shift, cells[column])
			}
		}
		lines[i] = strings.Join(cells, ",")
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(lines, "")), 0o600))
}

// alike PATTERN FILE FILE checks that the pattern finds the same text in both.
func checkAlike(ts *testscript.TestScript, args []string) {
	pattern := regexp.MustCompile(args[0])
	x, y := pattern.FindString(ts.ReadFile(args[1])), pattern.FindString(ts.ReadFile(args[2]))
	if x == "" || x != y {
		ts.Fatalf("found %q and %q", x, y)
	}
}
