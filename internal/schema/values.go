package schema

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/text"
)

var (
	isEmail    = regexp.MustCompile(`^[^@\s]+@[^@\s]+$`).MatchString
	isPhone    = regexp.MustCompile(`^(\+\d|\(\d+\)|\d{3}[-. ]\d{3}[-. ]\d{4}$)[-. ()\d]*$`).MatchString
	isPostcode = regexp.MustCompile(`^(?i:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|` +
		`[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{5}-\d{3,4})$`).MatchString
	isAmount = regexp.MustCompile(`^-?(R?[$€£] ?[\d.,]+|\d+[.,](\d*[1-9]\d*|00))$`).MatchString
	isTime   = regexp.MustCompile(`\d:\d\d`).MatchString
	isSerial = regexp.MustCompile(`^\D*\d+(\.0)?$`).MatchString
)

var streetWords = names.ReadLabels("street_words.txt")

// wordsOf returns the runs of letters in a value, in upper-case ASCII.
func wordsOf(value string) []string {
	folded := strings.ReplaceAll(string(text.Fold(nil, []byte(value))), "'", "")
	return strings.FieldsFunc(folded, func(r rune) bool { return r < 'A' || r > 'Z' })
}

func hasDigit(value string) bool  { return strings.ContainsAny(value, "0123456789") }
func hasLetter(value string) bool { return strings.ContainsFunc(value, unicode.IsLetter) }
func isWords(value string) bool   { return !hasDigit(value) }
func isSexLabel(value string) bool {
	return names.SexOfLabel(text.Key(value)) != 0
}

// isStreet knows a street by a word such as ROAD, or German's -STRASSE.
func isStreet(value string) bool {
	words := wordsOf(value)
	return slices.ContainsFunc(words, func(word string) bool {
		return streetWords.Has([]byte(word)) && len(words) > 1 || strings.HasSuffix(word, "STRASSE")
	})
}

// plainNumber undoes what a spreadsheet does to a whole number.
func plainNumber(value string) string { return string(text.WholeNumber(nil, []byte(value))) }

func integer(value string) (int, bool) {
	n, err := strconv.Atoi(plainNumber(value))
	return n, err == nil
}

func between(low, high int) func(string) bool {
	return func(value string) bool {
		n, ok := integer(value)
		return ok && low <= n && n <= high
	}
}

var (
	isYear        = between(1500, 2100)
	isDay         = between(1, 31)
	isAge         = between(0, 120)
	isHouseNumber = between(0, 99999)
)

func isMonth(value string) bool { return date.Month([]byte(value)) != 0 }

// yearOf returns the year of a date in any order, or of a year alone, or 0.
func yearOf(value string) int {
	for _, order := range orders {
		if parts, _ := date.Parse([]byte(value), order); parts.Year != 0 {
			return parts.Year
		}
	}
	return 0
}

func isDated(value string) bool { return yearOf(value) != 0 }

// isDate reports whether a value is a whole date. Five or six bare digits can
// be read as one, but are far more often something else.
func isDate(value string) bool {
	return !between(0, 999999)(value) && slices.ContainsFunc(orders, func(order date.Order) bool {
		parts, ok := date.Parse([]byte(value), order)
		return ok && parts.Valid()
	})
}

// holdsDates reports whether the values are dates, of which many may be partial.
func (c *column) holdsDates() bool { return c.mostly(isDated) && share(c.values, isDate) > 0.1 }

// yearSpan returns the years between the early and the late values of a column.
func (c *column) yearSpan() int {
	var years []int
	for _, value := range c.values {
		if year := yearOf(value); year != 0 {
			years = append(years, year)
		}
	}
	if len(years) == 0 {
		return 0
	}
	slices.Sort(years)
	tail := len(years) / 20
	return years[len(years)-1-tail] - years[tail]
}
