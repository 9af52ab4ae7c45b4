package frequency

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// A value is a placeholder when at least heapPeople different people have it,
// at least heapShare of all, and far more than its parts would lead one to expect.
const (
	heapPeople = 20
	heapShare  = 0.001
	heapExcess = 20
	// heapSample is how many people of each file are enough to see such a heap.
	heapSample = 10_000
)

// FindPlaceholders fills in the Placeholders of each field: the values that
// clerks type when they do not know, whatever they are. It reports whether there are any.
func FindPlaceholders(frequencies []Field, fields []schema.Field, files [][]Person) bool {
	var people []Person
	for _, file := range files {
		people = append(people, file[:min(len(file), heapSample)]...)
	}
	least := float32(max(heapShare, heapPeople/float64(max(len(people), 1))))
	found := false
	for f := range fields {
		field := &frequencies[f]
		common := func(frequency float32) bool { return frequency >= least }
		if !slices.ContainsFunc(field.Whole.Frequencies, common) || !fields[f].Kind.Spec().Heaps {
			continue
		}
		judged := map[uint64]bool{}
		for _, person := range people {
			value := person[0].Field(f)
			if len(value) == 0 {
				continue
			}
			hash := clean.Hash(value)
			frequency, common := field.Whole.Lookup(Key(fields[f].Kind, value))
			if !common || frequency < least || judged[hash] {
				continue
			}
			judged[hash] = true
			if !field.isHeap(fields[f].Kind, value, frequency) {
				continue
			}
			besideName := f != 0 && fields[0].Kind == kind.Name
			if !besideName || !onePersonHas(people, f, value, frequencies[0].Placeholders) {
				field.Placeholders, found = append(field.Placeholders, hash), true
			}
		}
		slices.Sort(field.Placeholders)
	}
	return found
}

// onePersonHas reports whether most who have a value share their initials, as
// one person does whose name was mistyped in many ways. A name that is a
// placeholder itself says nothing.
func onePersonHas(people []Person, f int, value, placeholderNames []uint64) bool {
	counts, bearers, most := map[[2]clean.Word]int{}, 0, 0
	for _, person := range people {
		if !slices.Equal(person[0].Field(f), value) {
			continue
		}
		bearers++
		name := clean.Name(person[0].Field(0))
		whole := len(name) > 0 && name.Given() != 0 && name.Surname() != 0
		if whole && !slices.Contains(placeholderNames, clean.Hash(name)) {
			initials := [2]clean.Word{name.Given().Prefix(1), name.Surname().Prefix(1)}
			counts[initials]++
			most = max(most, counts[initials])
		}
	}
	return 2*most > bearers
}

func (f *Field) isHeap(k kind.Kind, value []uint64, frequency float32) bool {
	switch k {
	case kind.Name, kind.ParentName:
		// Real words also occur in other names. A name of one word has no other word to show that by.
		name := clean.Name(value)
		return name.Given() != 0 && name.Surname() != 0 &&
			2*frequency > f.Words[Given].Frequency(uint64(name.Given())) &&
			2*frequency > f.Words[Surname].Frequency(uint64(name.Surname()))
	case kind.BirthDate:
		// The rest of the year, and the birthday in other years, set what to expect.
		date := clean.Date(value[0])
		year := max(f.Year.Frequency(uint64(date.Year()))-frequency, 0)
		birthday := max(f.Birthday.Frequency(Birthday(date))-frequency, 1.0/365)
		return date.Whole() && frequency > heapExcess*year*birthday
	}
	return true
}

// Blank removes the placeholders from a record, in place, and returns what is left.
func Blank(frequencies []Field, record clean.Record) clean.Record {
	if len(frequencies) > 0 && frequencies[0].Equivalents.SpanScripts() {
		rewrite(frequencies, record)
	}
	if len(frequencies) > 0 && record.Several(len(frequencies)) != 0 {
		return blankSeveral(frequencies, record)
	}
	for f := range frequencies {
		if placeholders := frequencies[f].Placeholders; len(placeholders) > 0 {
			if _, found := slices.BinarySearch(placeholders, clean.Hash(record.Field(f))); found {
				record = record.Without(f, len(frequencies))
			}
		}
	}
	return record
}

func blankSeveral(frequencies []Field, record clean.Record) clean.Record {
	telling := func(f int, value []uint64) bool {
		_, found := slices.BinarySearch(frequencies[f].Placeholders, clean.Hash(value))
		return !found
	}
	for f, value := range record.All(len(frequencies)) {
		if !telling(f, value) {
			return record.Filter(len(frequencies), telling)
		}
	}
	return record
}
