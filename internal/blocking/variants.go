package blocking

import (
	"cmp"
	"slices"

	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// A record with further values is searched under a sketch for each, called a variant.
// The variants of a list of records follow all their first sketches.

// mostVariants bounds the sketches of one record.
const mostVariants = 32

// AppendVariants appends the variants of a record: one with the second value of every field, as
// after a marriage and a move, and one for each further value with the first values of the other fields.
func (s *Sketcher) AppendVariants(sketches []Sketch, record clean.Record) []Sketch {
	if record.Several(len(s.frequencies)) == 0 {
		return sketches
	}
	return s.appendVariants(sketches, record)
}

func (s *Sketcher) appendVariants(sketches []Sketch, record clean.Record) []Sketch {
	fields := len(s.frequencies)
	var first Sketch
	s.Sketch(&first, record)
	start := len(sketches)
	add := func(value func(f int) []uint64) {
		var sketch Sketch
		s.Sketch(&sketch, clean.Assemble(&s.variant, fields, value))
		if sketch != first && len(sketches)-start < mostVariants && !slices.Contains(sketches[start:], sketch) {
			sketches = append(sketches, sketch)
		}
	}
	add(func(f int) []uint64 {
		for field, value := range record.Further(fields) {
			if field == f {
				return value
			}
		}
		return record.Field(f)
	})
	for field, value := range record.Further(fields) {
		add(func(f int) []uint64 {
			if f == field {
				return value
			}
			return record.Field(f)
		})
	}
	return sketches
}

// Owners says which record each of a list of sketches stands for.
type Owners struct {
	// Records counts the first sketches, and Variants has the record of each later one.
	Records  uint32
	Variants []uint32
}

// Of returns the record of a sketch.
func (o *Owners) Of(sketch uint32) uint32 {
	if sketch < o.Records {
		return sketch
	}
	return o.Variants[sketch-o.Records]
}

// Add appends the variants of record d to the sketches, and notes their owner.
func (o *Owners) Add(sketches []Sketch, s *Sketcher, d uint32, record clean.Record) []Sketch {
	before := len(sketches)
	sketches = s.AppendVariants(sketches, record)
	for range len(sketches) - before {
		o.Variants = append(o.Variants, d)
	}
	return sketches
}

// MergeVariants turns pairs of sketches into distinct pairs of records, in place and in the order of the probing ones.
func MergeVariants(pairs []Pair, held, probing *Owners) []Pair {
	if len(held.Variants)+len(probing.Variants) == 0 {
		return pairs
	}
	for i, pair := range pairs {
		pairs[i] = Pair{Held: held.Of(pair.Held), Probing: probing.Of(pair.Probing)}
	}
	slices.SortFunc(pairs, func(p, q Pair) int {
		return cmp.Or(cmp.Compare(p.Probing, q.Probing), cmp.Compare(p.Held, q.Held))
	})
	return slices.Compact(pairs)
}

// AddShifted appends sketches in which the words of a person's name have moved as they do when a surname is dropped
// or gained. The keys of a large stored index are long, and too few of them survive that on their own.
func (o *Owners) AddShifted(sketches []Sketch, s *Sketcher, d uint32, first *Sketch, record clean.Record) []Sketch {
	second := slices.IndexFunc(s.lanes, func(l Lane) bool { return l.Kind == kind.Name && l.Part == secondName })
	last := slices.IndexFunc(s.lanes, func(l Lane) bool { return l.Kind == kind.Name && l.Part == surname })
	if second < 0 || last < 0 || first[last] == 0 {
		return sketches
	}
	name, field := clean.Name(record.Field(s.lanes[last].Field)), &s.frequencies[s.lanes[last].Field]
	add := func(middle, surname clean.Word) {
		shifted := *first
		shifted[second] = s.word(middle, second, field, frequency.Middle)
		shifted[last] = s.word(surname, last, field, frequency.Surname)
		sketches, o.Variants = append(sketches, shifted), append(o.Variants, d)
	}
	switch middle := name.Middle(); len(middle) {
	case 0:
		add(name.Surname(), 0)
	case 1:
		add(0, clean.Word(middle[0]))
	default:
		add(clean.Word(middle[0]), clean.Word(middle[len(middle)-1]))
	}
	return sketches
}
