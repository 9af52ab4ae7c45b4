package review

import "slices"

const dot = '•'

// hiddenValue stands for a value that has no difference to show. Its length would be a clue.
const hiddenValue = "••••••"

// Masking reveals a slip of the pen, but not a name that is simply another.
const mostInWord, mostInValue = 2, 3

// hide turns characters into dots, which keep their marks. It spares those that differ if they are few:
// in the value, and in their word, of which they must be the lesser part. A date counts as one word.
func (m *marked) hide(isDate bool) {
	inWord := func(r rune) bool { return isDate || !endsWord(r) }
	shown := make([]bool, len(m.runes))
	for start, end := 0, 0; start < len(m.runes); start = end + 1 {
		for end = start; end < len(m.runes) && inWord(m.runes[end]); {
			end++
		}
		n := count(m.marks[start:end], differs)
		for i := start; i < end; i++ {
			shown[i] = m.marks[i] == differs && n <= mostInWord && 2*n < end-start
		}
	}
	if count(shown, true) > mostInValue {
		clear(shown)
	}
	for i, r := range m.runes {
		switch {
		case shown[i], isDate && slices.Contains([]rune{'-', '?'}, r):
		case endsWord(r):
			m.runes[i] = ' '
		default:
			m.runes[i] = dot
		}
	}
}

func count[T comparable](list []T, wanted T) (n int) {
	for _, item := range list {
		if item == wanted {
			n++
		}
	}
	return n
}
