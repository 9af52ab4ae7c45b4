package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bloomlink/bloomlink/internal/text"
)

var (
	digitRun     = regexp.MustCompile(`\d+`)
	startsFooter = regexp.MustCompile(
		`^(?i:((grand |sub)?totals?|totais|soma|sum|summe|gesamt|count|fonte|source|fuente|quelle)\b|` +
			`\(?\d+ (rows?|records?|linhas?|registros?)\b)`).MatchString
)

// checkHeader refuses a file whose first row is plainly data.
func (f *file) checkHeader() error {
	var data []int
	headers, dated := 0, false
	for _, c := range f.columns {
		key := text.Key(c.Header)
		isPosition := key == strconv.Itoa(c.index) || key == strconv.Itoa(c.index+1)
		switch {
		case len(f.columns) > 1 && len(key) < 3 && isPosition: // columns may be numbered
		case isDate(c.Header) && c.holdsDates():
			data, dated = append(data, c.index), true
		case c.tags != 0 && !c.unknown && c.counts[key] == 0:
			headers++
		case c.headerIsValue():
			data = append(data, c.index)
		case c.setting != Setting{} || c.mute && len(key) > 1 && hasLetter(key):
			headers++
		}
	}
	if dated && len(data) >= headers || len(data) > headers && len(data) >= min(2, len(f.columns)) {
		return fmt.Errorf("%s: the first row holds data, as in column %d, and not the names of the columns; "+
			"add a header row", f.path, data[0]+1)
	}
	return nil
}

// ListHeader lists the names of a table's columns for a message. A first row with no usual name of a
// column may be a person, and is only counted.
func ListHeader(names []string) string {
	usual := func(name string) bool {
		h := readHeader(name)
		return h.tags&^(tFiller|tPerson) != 0 && !h.unknown && !isKnownName(name) ||
			strings.Contains(name, "_") && !isEmail(name)
	}
	numbered := func(name string) bool { return readHeader(name).mute }
	if !slices.ContainsFunc(names, isDate) && (slices.ContainsFunc(names, usual) || share(names, numbered) == 1) {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("[%d not shown, since the first row may be a person]", len(names))
}

// headerIsValue reports whether the header could be one more of the column's values.
func (c *column) headerIsValue() bool {
	h := text.Tidy(c.Header)
	key := text.Key(h)
	_, numeric := integer(key)
	switch {
	case isDate(h) || isEmail(h) || isKnownName(h) || numeric && len(key) > 4 || !numeric && c.counts[key] > 0:
		return true
	case hasDigit(h):
		form := digitRun.ReplaceAllString(h, "9")
		return c.mostly(func(value string) bool { return digitRun.ReplaceAllString(value, "9") == form })
	case isSexLabel(h):
		return c.mostly(isSexLabel)
	}
	words := wordsOf(h)
	severalWords := len(words) > 1 && c.meanWords() > 1.5
	return c.tags&^(tFiller|tPerson) == 0 && severalWords &&
		slices.ContainsFunc(words, isNameWord) && c.nameLikeness() > 0.2
}

// startsWithUnits reports whether the first row has too few values to be a person's.
func (f *file) startsWithUnits() bool {
	valued := f.where(func(c *column) bool { return c.cells[0] != "" })
	return 2*len(valued) < len(f.columns)
}

// withoutFooter drops the totals and remarks that end a table.
func withoutFooter(rows [][]string) [][]string {
	const longestFooter = 3
	filled := func(row []string) []string {
		return slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" })
	}
	for range min(longestFooter, len(rows)-1) {
		first, last := filled(rows[0]), filled(rows[len(rows)-1])
		labelled := len(last) > 0 && len(last) < len(first) && startsFooter(last[0])
		if lone := len(last) == 1 && len(first) > 3; !labelled && !lone {
			break
		}
		rows = rows[:len(rows)-1]
	}
	return rows
}
