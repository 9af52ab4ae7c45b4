// Package frequency counts how common each value is. Agreement on a rare value
// is strong evidence and makes a good search key; agreement on a common one is not.
package frequency

import (
	"math"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Place is the place of a word in a name.
type Place uint8

// The places.
const (
	Given Place = iota
	Middle
	Surname
	places
)

// Field holds the frequencies of one field. Only the tables for its kind are filled.
type Field struct {
	// Words, Sounds and Initials count the words of names, by place.
	Words    [places]Table `json:"Words"`
	Sounds   [places]Table `json:"Sounds"`
	Initials [places]Table `json:"Initials"`
	// Whole counts entire values, by their Key. Of dates it holds only those
	// that are much commoner than their year and birthday explain.
	Whole Table `json:"Whole"`
	// Year, Month and Day count the parts of dates, and Birthday the month with the day.
	Year     Table `json:"Year"`
	Month    Table `json:"Month"`
	Day      Table `json:"Day"`
	Birthday Table `json:"Birthday"`
	// State counts the states of municipalities.
	State Table `json:"State"`
	// Placeholders lists, by clean.Hash, the values heaped far beyond chance.
	Placeholders []uint64 `json:"Placeholders"`
	// Equivalents has the words of names that stand for each other.
	Equivalents *Equivalents `json:"Equivalents,omitempty"`
}

// Person is the rows of one person. Frequencies count people, so that somebody
// with fifty rows does not make their own name common.
type Person []clean.Record

// Count takes the frequencies of each field from a sample of each file.
func Count(pool parallel.Pool, fields []schema.Field, files [][]Person) ([]Field, error) {
	tallies := make([]fieldTally, len(fields)*len(files))
	err := pool.Each(len(tallies), func(_, i int) {
		f := i / len(files)
		tallies[i] = countField(f, len(fields), fields[f].Kind, files[i%len(files)])
	})
	if err != nil {
		return nil, err
	}
	result := make([]Field, len(fields))
	return result, pool.Each(len(fields), func(_, f int) {
		result[f] = newField(fields[f].Kind, tallies[f*len(files):][:len(files)])
	})
}

// Tables lists all the tables of a field.
func (f *Field) Tables() []*Table {
	tables := []*Table{&f.Whole, &f.Year, &f.Month, &f.Day, &f.Birthday, &f.State}
	for place := range places {
		tables = append(tables, &f.Words[place], &f.Sounds[place], &f.Initials[place])
	}
	return tables
}

// Key returns the value under which a whole field is counted.
func Key(k kind.Kind, value []uint64) uint64 {
	if k == kind.BirthDate {
		return value[0]
	}
	return clean.Hash(value)
}

// Date returns the chance that a stranger was born on a date.
func (f *Field) Date(date clean.Date) float32 {
	if frequency, heaped := f.Whole.Lookup(uint64(date)); heaped {
		return frequency
	}
	return f.evenDate(date)
}

func (f *Field) evenDate(date clean.Date) float32 {
	return f.Year.Frequency(uint64(date.Year())) * f.Birthday.Frequency(Birthday(date))
}

// Birthday returns the value under which a date's month and day are counted.
func Birthday(d clean.Date) uint64 { return uint64(clean.NewDate(0, d.Month(), d.Day())) }

// State returns the value under which a municipality's state is counted.
func State(municipality []uint64) uint64 {
	code := clean.Text(municipality)
	return uint64(code[0])<<8 | uint64(code[min(1, len(code)-1)])
}

type fieldTally struct {
	words                                    [places]*tally
	whole, year, month, day, birthday, state *tally
}

func countField(f, fields int, k kind.Kind, people []Person) fieldTally {
	var t fieldTally
	tallies := []**tally{
		&t.words[Given], &t.words[Middle], &t.words[Surname],
		&t.whole, &t.year, &t.month, &t.day, &t.birthday, &t.state,
	}
	for _, each := range tallies {
		*each = newTally(0)
	}
	switch k.Spec().Comparator {
	case kind.Names:
		t.whole = newTally(min(len(people), heapSample))
		for place := range t.words {
			t.words[place] = newTally(len(people) / 4)
		}
	case kind.Dates:
		t.whole = newTally(min(len(people), 40_000))
	}
	var values [][]uint64
	for person, records := range people {
		count := func(into *tally, value uint64) {
			if value != 0 {
				into.addPerson(value, person)
			}
		}
		values = values[:0]
		for _, record := range records {
			values = record.AppendValues(values, f, fields)
		}
		for _, value := range values {
			if !k.IsName() || person < heapSample {
				count(t.whole, Key(k, value))
			}
			switch k.Spec().Comparator {
			case kind.Names:
				name := clean.Name(value)
				count(t.words[Given], uint64(name.Given()))
				count(t.words[Surname], uint64(name.Surname()))
				for _, word := range name.Middle() {
					count(t.words[Middle], word)
				}
			case kind.Dates:
				date := clean.Date(value[0])
				count(t.year, uint64(date.Year()))
				count(t.month, uint64(date.Month()))
				count(t.day, uint64(date.Day()))
				if date.Month() != 0 && date.Day() != 0 {
					count(t.birthday, Birthday(date))
				}
			case kind.Areas:
				count(t.state, State(value))
			}
		}
	}
	return t
}

var wordGuesses = [places]float64{Given: 1.0 / 250, Middle: 1.0 / 100, Surname: 1.0 / 700}

func newField(k kind.Kind, files []fieldTally) Field {
	table := func(guess float64, of func(fieldTally) *tally) Table {
		tallies := make([]*tally, len(files))
		for i, file := range files {
			tallies[i] = of(file)
		}
		return newTable(tallies, guess)
	}
	sound := func(word uint64) uint64 { return uint64(clean.Word(word).Sound()) }
	initial := func(word uint64) uint64 { return uint64(clean.Word(word).Prefix(1)) }
	f := Field{
		Whole:    table(k.Spec().Collision, func(t fieldTally) *tally { return t.whole }),
		Year:     table(1.0/70, func(t fieldTally) *tally { return t.year }),
		Month:    table(1.0/12, func(t fieldTally) *tally { return t.month }),
		Day:      table(1.0/30, func(t fieldTally) *tally { return t.day }),
		Birthday: table(1.0/365, func(t fieldTally) *tally { return t.birthday }),
		State:    table(0.1, func(t fieldTally) *tally { return t.state }),
	}
	if k == kind.BirthDate {
		f.Whole.keep(func(date uint64, frequency float32) bool { return frequency > 2*f.evenDate(clean.Date(date)) })
	}
	for place, guess := range wordGuesses {
		f.Words[place] = table(guess, func(t fieldTally) *tally { return t.words[place] })
		if k.IsName() {
			f.Words[place].BuiltIn = newBuiltIn(Place(place), files)
		}
		f.Sounds[place] = table(guess, func(t fieldTally) *tally { return t.words[place].mapped(sound, math.MaxInt) })
		initials := func(t fieldTally) *tally {
			return t.words[place].mapped(initial, 1<<clean.LetterBits)
		}
		f.Initials[place] = table(1.0/15, initials)
	}
	return f
}
