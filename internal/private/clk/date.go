package clk

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// dateFormat reads dates as Python's strptime does.
type dateFormat struct {
	source string
	steps  []dateStep
}

type datePart int

const (
	dropped datePart = iota
	year
	shortYear
	month
	day
)

// dateStep matches white space, one of some words, or else a number.
type dateStep struct {
	part                  datePart
	space                 bool
	words                 []string
	fewestDigits, digits  int
	leastValue, mostValue int
}

func numberStep(part datePart, fewestDigits, digits, least, most int) dateStep {
	return dateStep{part: part, fewestDigits: fewestDigits, digits: digits, leastValue: least, mostValue: most}
}

func wordStep(part datePart, words string) dateStep {
	return dateStep{part: part, words: strings.Fields(words)}
}

var directives = map[rune]dateStep{
	'Y': numberStep(year, 4, 4, 0, 9999),
	'y': numberStep(shortYear, 2, 2, 0, 99),
	'm': numberStep(month, 1, 2, 1, 12),
	'd': numberStep(day, 1, 2, 1, 31),
	'H': numberStep(dropped, 1, 2, 0, 23),
	'I': numberStep(dropped, 1, 2, 1, 12),
	'M': numberStep(dropped, 1, 2, 0, 59),
	'S': numberStep(dropped, 1, 2, 0, 59),
	'f': numberStep(dropped, 1, 6, 0, 999999),
	'b': wordStep(month, "jan feb mar apr may jun jul aug sep oct nov dec"),
	'B': wordStep(month, "january february march april may june july august september october november december"),
	'a': wordStep(dropped, "mon tue wed thu fri sat sun"),
	'A': wordStep(dropped, "monday tuesday wednesday thursday friday saturday sunday"),
	'p': wordStep(dropped, "am pm"),
	'%': wordStep(dropped, "%"),
}

func parseDateFormat(source string) (dateFormat, error) {
	const longest = 100
	f, seen, runes := dateFormat{source: source}, map[rune]bool{}, []rune(source)
	if len(runes) > longest {
		return f, fmt.Errorf("is longer than %d characters; shorten it", longest)
	}
	for i := 0; i < len(runes); i++ {
		switch r := runes[i]; {
		case r == '%':
			if i++; i == len(runes) {
				return f, fmt.Errorf("ends with a lone %%; remove it")
			}
			step, known := directives[runes[i]]
			if !known || seen[runes[i]] {
				return f, fmt.Errorf("has %q, which is repeated or not supported; use %s, each at most once",
					string(runes[i-1:i+1]), "%Y %y %m %b %B %d %a %A %H %I %M %S %f %p")
			}
			seen[runes[i]], f.steps = runes[i] != '%', append(f.steps, step)
		case !unicode.IsSpace(r):
			f.steps = append(f.steps, wordStep(dropped, string(r)))
		case i == 0 || !unicode.IsSpace(runes[i-1]):
			f.steps = append(f.steps, dateStep{space: true})
		}
	}
	return f, nil
}

type dateParts [day + 1]int

func (p *dateParts) set(part datePart, value int) {
	if part == shortYear {
		part, value = year, 1969+(value+31)%100
	}
	p[part] = value
}

// appendDate appends the date in a cell as 19870203.
func (f *dateFormat) appendDate(dst, cell []byte) ([]byte, bool) {
	p := dateParts{year: 1900, month: 1, day: 1}
	rest, ok := p.match(f.steps, cell)
	if !ok || len(rest) > 0 || p[year] == 0 ||
		time.Date(p[year], time.Month(p[month]), p[day], 0, 0, 0, 0, time.UTC).Day() != p[day] {
		return dst, false
	}
	return strconv.AppendInt(dst, int64(p[year]*10000+p[month]*100+p[day]), 10), true
}

// match takes the longest numbers that let all steps match, whatever is then left over.
func (p *dateParts) match(steps []dateStep, text []byte) (rest []byte, ok bool) {
	if len(steps) == 0 {
		return text, true
	}
	step, later := &steps[0], steps[1:]
	if step.space {
		if rest = bytes.TrimLeftFunc(text, unicode.IsSpace); len(rest) == len(text) {
			return nil, false
		}
		return p.match(later, rest)
	}
	for i, word := range step.words {
		if len(text) >= len(word) && bytes.EqualFold(text[:len(word)], []byte(word)) {
			p.set(step.part, i+1)
			return p.match(later, text[len(word):])
		}
	}
	digits := step.digits
	if step.part == day && len(text) > 0 && text[0] == ' ' {
		text, digits = text[1:], 1
	}
	for n := min(digits, len(text)); n >= max(step.fewestDigits, 1); n-- {
		if !allDigits(text[:n]) {
			continue
		}
		if value, _ := strconv.Atoi(string(text[:n])); value >= step.leastValue && value <= step.mostValue {
			p.set(step.part, value)
			if rest, ok = p.match(later, text[n:]); ok {
				return rest, true
			}
		}
	}
	return nil, false
}
