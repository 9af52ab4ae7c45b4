package review

import (
	"strings"
	"unicode/utf8"
)

// marked is a value with a mark for each character.
type marked struct {
	runes []rune
	marks []string
	// keepScript is true if characters are compared as they are, since neither value is in Latin letters.
	keepScript bool
}

func newMarked(value string) *marked {
	runes := []rune(value)
	return &marked{runes: runes, marks: make([]string, len(runes))}
}

func (m *marked) runs() (runs []Run) {
	for i, r := range m.runes {
		if i == 0 || m.marks[i] != m.marks[i-1] {
			runs = append(runs, Run{Mark: m.marks[i]})
		}
		runs[len(runs)-1].Text += string(r)
	}
	return runs
}

// maxShown bounds the characters of a value, since marking them takes quadratic time.
const maxShown = 200

func isCut(a, b string) bool {
	return max(utf8.RuneCountInString(a), utf8.RuneCountInString(b)) > maxShown
}

// excerptStart returns the character from which to show two values, so that their first difference is in view.
func excerptStart(a, b string) int {
	x, y, same := []rune(strings.ToUpper(a)), []rune(strings.ToUpper(b)), 0
	for same < min(len(x), len(y)) && x[same] == y[same] {
		same++
	}
	if !isCut(a, b) || same < maxShown/2 || same == max(len(x), len(y)) {
		return 0
	}
	return same - maxShown/4
}

func excerpt(value string, from int) string {
	runes := []rune(value)[from:]
	shown := string(runes[:min(len(runes), maxShown)])
	if from > 0 {
		shown = "…" + shown
	}
	if len(runes) > maxShown {
		shown += "…"
	}
	return shown
}
