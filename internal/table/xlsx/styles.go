package xlsx

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// numberFormat is what matters of a format such as 00000 or dd/mm/yy: it
// has a section for each range of numbers. Most formats have none that matters.
type numberFormat []section

type section struct {
	// comparison, such as "<=", is empty if the section takes any number.
	comparison string
	bound      float64
	shows      shown
	// mask is the text of a padded number, with a placeholder for each digit.
	mask string
}

type shown byte

const (
	asNumber shown = iota
	asPadded
	asDate
	asClock
	asDuration
)

// The placeholders of a mask are bytes that UTF-8 never has.
const (
	digitOrZero    = "\xfe"
	digitOrNothing = "\xff"
)

func (f numberFormat) sectionFor(n float64) section {
	for _, s := range f {
		if s.comparison == "" || strings.Contains(s.comparison, [...]string{"<", "=", ">"}[cmp.Compare(n, s.bound)+1]) {
			return s
		}
	}
	return section{}
}

// builtInFormat knows the dates and times of every locale, from ECMA-376, part 1, 18.8.30.
func builtInFormat(id int) numberFormat {
	within := func(least, most int) bool { return least <= id && id <= most }
	switch {
	case id == 46, id == 79:
		return numberFormat{{shows: asDuration}}
	case within(18, 21), within(32, 33), within(45, 47), within(75, 76), within(78, 80):
		return numberFormat{{shows: asClock}}
	case within(14, 22), within(27, 36), within(50, 58), within(71, 81):
		return numberFormat{{shows: asDate}}
	}
	return nil
}

// maxStyles is far more than the 65,490 that Excel allows.
const maxStyles = 1 << 20

func (w *workbook) readStyles(x *elements) error {
	if !x.is("styleSheet") {
		return errMalformed
	}
	custom := map[int]numberFormat{}
	var ids []int
	for x.child(1) {
		switch string(x.name) {
		case "numFmts":
			for listed := 0; x.child(2); listed++ {
				if listed == maxListed {
					return errMalformed
				}
				custom[wholeNumber(x.raw("numFmtId"))] = parseFormat(x.value("formatCode"))
			}
		case "cellXfs":
			for x.child(2) {
				// A style may come as a choice of alternatives, of which the first will do.
				for !x.is("xf") && x.child(x.level) {
				}
				if len(ids) == maxStyles {
					return errMalformed
				}
				ids = append(ids, wholeNumber(x.raw("numFmtId")))
			}
		}
	}
	for _, id := range ids {
		f, known := custom[id]
		if !known {
			f = builtInFormat(id)
		}
		w.styles = append(w.styles, f)
	}
	return nil
}

var formatToken = regexp.MustCompile(`(?is)"[^"]*"|\[[^\]]*\]|[\\_*].|general|standard|.`)

func parseFormat(code string) (f numberFormat) {
	// Excel allows 255 characters and four sections.
	const longest, mostSections = 255 * utf8.UTFMax, 4
	if len(code) > longest {
		return nil
	}
	tokens := formatToken.FindAllString(code+";", -1)
	start := 0
	for i, token := range tokens {
		if token == ";" && len(f) < mostSections {
			f, start = append(f, parseSection(tokens[start:i])), i+1
		}
	}
	return f
}

func parseSection(tokens []string) (s section) {
	var date, month, clock, duration, measure bool
	for _, token := range tokens {
		switch lower := strings.ToLower(token); {
		case len(token) > 1 && token[0] == '[':
			inside := lower[1 : len(lower)-1]
			if bound := strings.TrimLeft(inside, "<=>"); bound != inside {
				s.comparison = strings.TrimSuffix(inside, bound)
				s.bound, _ = strconv.ParseFloat(bound, 64)
			}
			duration = duration || inside != "" && strings.Trim(inside, "hms") == ""
		case len(token) > 1 && token[0] == '"':
			s.mask += token[1 : len(token)-1]
		case token[0] == '\\':
			s.mask += token[1:]
		case token[0] == '_', token[0] == '*', token == ",", lower == "general", lower == "standard":
		case strings.Contains(".%?e", lower):
			measure = true
		case lower == "h", lower == "s":
			clock = true
		case lower == "y", lower == "d":
			date = true
		case lower == "m":
			month = true // or the minute, beside hours or seconds
		case token == "0" && !measure:
			s.mask += digitOrZero
		case token == "#" && !measure:
			s.mask += digitOrNothing
		default:
			s.mask += token
		}
	}
	switch last := max(strings.LastIndex(s.mask, digitOrZero), strings.LastIndex(s.mask, digitOrNothing)); {
	case last >= 0:
		before := s.mask[:last]
		if !measure && (strings.Contains(before, digitOrZero) || strings.Contains(before, "0")) {
			s.shows = asPadded
		}
	case duration:
		s.shows = asDuration
	case date, month && !clock:
		s.shows = asDate
	case clock:
		s.shows = asClock
	}
	return s
}
