package review

import (
	"slices"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/bloomlink/bloomlink/internal/text"
)

// markDates compares two dates, written as 1984-03-??, digit by digit.
func markDates(sides [2]*marked) {
	for i := range min(len(sides[0].runes), len(sides[1].runes)) {
		switch a, b := sides[0].runes[i], sides[1].runes[i]; {
		case a == b:
		case a == '?':
			sides[1].marks[i] = partial
		case b == '?':
			sides[0].marks[i] = partial
		default:
			sides[0].marks[i], sides[1].marks[i] = differs, differs
		}
	}
}

// letter is a letter or digit as it is compared, and the place of the character that it comes from.
type letter struct {
	folded rune
	at     int
}

func sameLetter(a, b letter) bool { return a.folded == b.folded }

func isForeign(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }

// isOptional is true of accents, and of the points that Hebrew and Arabic mostly leave out.
func isOptional(r rune) bool { return unicode.Is(unicode.Mn, r) && r < '\u0700' }

// fold returns a character without case and accents. Other scripts become Latin, unless they are to be kept.
func fold(r rune, keepScript bool) []rune {
	if !keepScript || !isForeign(r) && !unicode.IsMark(r) {
		return []rune(text.Key(string(r)))
	}
	return slices.DeleteFunc([]rune(norm.NFKD.String(string(unicode.ToUpper(r)))), isOptional)
}

func endsWord(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

func (m *marked) words() [][]letter {
	words := [][]letter{nil}
	for at, r := range m.runes {
		if endsWord(r) {
			words = append(words, nil)
			continue
		}
		for _, folded := range fold(r, m.keepScript) {
			words[len(words)-1] = append(words[len(words)-1], letter{folded, at})
		}
	}
	return slices.DeleteFunc(words, func(word []letter) bool { return len(word) == 0 })
}

// markWords sets aside the words that both values have, wherever they stand,
// and aligns the letters of the rest. Case, accents and punctuation do not count.
func markWords(sides [2]*marked) {
	words := [2][][]letter{nil, sides[1].words()}
	for _, word := range sides[0].words() {
		twin := slices.IndexFunc(words[1], func(other []letter) bool {
			return slices.EqualFunc(word, other, sameLetter)
		})
		if twin >= 0 {
			words[1] = slices.Delete(words[1], twin, twin+1)
		} else {
			words[0] = append(words[0], word)
		}
	}
	for s, side := range sides {
		words[s], words[1-s] = side.markInitials(words[s], words[1-s])
	}
	shared := align(slices.Concat(words[0]...), slices.Concat(words[1]...))
	for s, side := range sides {
		surplus := len(words[s]) - len(words[1-s])
		for _, word := range words[s] {
			found, mark := shared[s][:len(word)], differs
			if shared[s] = shared[s][len(word):]; surplus > 0 && !slices.Contains(found, true) {
				surplus, mark = surplus-1, partial
			}
			for i, l := range word {
				if !found[i] {
					side.marks[l.at] = mark
				}
			}
		}
	}
}

// markInitials marks the rest of each word for which the other value has only an initial. It returns the words left.
func (m *marked) markInitials(own, others [][]letter) (ownLeft, othersLeft [][]letter) {
	for _, word := range own {
		initial := slices.IndexFunc(others, func(other []letter) bool {
			return len(other) == 1 && sameLetter(other[0], word[0]) && unicode.IsUpper(word[0].folded)
		})
		if initial < 0 {
			ownLeft = append(ownLeft, word)
			continue
		}
		others = slices.Delete(others, initial, initial+1)
		for _, l := range word[1:] {
			m.marks[l.at] = partial
		}
	}
	return ownLeft, others
}

// align reports which letters belong to a longest common subsequence. Of
// several it takes one in few pieces, so that a word does not borrow its neighbour's letters.
func align(a, b []letter) [2][]bool {
	// best[i][j][1] is the best score for a[i:] and b[j:] if the letters before them were aligned.
	best := make([][][2]int, len(a)+1)
	for i := range best {
		best[i] = make([][2]int, len(b)+1)
	}
	share := func(i, j, running int) int {
		if !sameLetter(a[i], b[j]) {
			return -1
		}
		return len(a) + running + best[i+1][j+1][1]
	}
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			for running := range 2 {
				best[i][j][running] = max(share(i, j, running), best[i+1][j][0], best[i][j+1][0])
			}
		}
	}
	shared := [2][]bool{make([]bool, len(a)), make([]bool, len(b))}
	for i, j, running := 0, 0, 0; i < len(a) && j < len(b); {
		switch best[i][j][running] {
		case share(i, j, running):
			shared[0][i], shared[1][j] = true, true
			i, j, running = i+1, j+1, 1
		case best[i+1][j][0]:
			i, running = i+1, 0
		default:
			j, running = j+1, 0
		}
	}
	return shared
}
