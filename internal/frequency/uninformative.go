package frequency

import (
	"cmp"
	"slices"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// Two files may share dozens of columns that describe an event and not its person: a
// ward, a diagnosis, a form's number. Training would learn that they say nothing, but
// it never starts, since so many disagreements hide every match from the search.
// So such fields are tried first, on pairs that a rare name and a birth date make sure.

const (
	// fewDoubtful is how many fields may be unrelated to the person without hiding a match.
	fewDoubtful = 3
	// A field's steadiness is how far one person's rows agree on it, from 0 for chance to 1 for always.
	leastSteadiness, sureSteadiness = 0.1, 0.5
	// shifts is how many strangers each sure pair is set against, to see what chance gives.
	shifts = 8
)

type pair [2]clean.Record

// FindUninformative reports, for each field, whether it says too little of the person to be compared.
// It may return nil for none.
func FindUninformative(fields []schema.Field, files [][]clean.Record) []bool {
	var tried []int
	plain := 0
	for f, field := range fields {
		// An address is informative even though it is seldom typed the same way twice, and so is an amount.
		if !field.Kind.Spec().Single && field.Kind != kind.Amount {
			tried = append(tried, f)
		}
		if field.Kind.Spec().Generic {
			plain++
		}
	}
	if fields[0].Kind != kind.Name || len(tried) <= fewDoubtful {
		return nil
	}
	pairs, steady, uninformative := surePairs(fields, files), make([]float64, len(fields)), make([]bool, len(fields))
	for _, f := range tried {
		// The more columns that nothing explains, the fewer of them are about the person.
		guess := 0.9
		if fields[f].Kind.Spec().Generic {
			guess = min(guess, fewDoubtful/float64(plain))
		}
		steady[f] = steadiness(pairs, f, len(fields), guess)
	}
	slices.SortStableFunc(tried, func(f, g int) int { return cmp.Compare(steady[g], steady[f]) })
	doubtful := 0
	for _, f := range tried {
		if steady[f] < sureSteadiness {
			doubtful++
			uninformative[f] = steady[f] < leastSteadiness || doubtful > fewDoubtful
		}
	}
	return uninformative
}

// surePairs returns records of one person, one from each file, or none if chance could explain them.
func surePairs(fields []schema.Field, files [][]clean.Record) (sure []pair) {
	const rare, wellPastChance = 4, 5
	type namesakes struct {
		pair
		count int
	}
	var groups []namesakes
	byName := map[uint64]int{}
	for side, records := range files {
		for _, record := range records {
			if Identity(fields, record) == 0 {
				continue
			}
			at, seen := byName[clean.Hash(record.Field(0))]
			if !seen && side == 0 {
				byName[clean.Hash(record.Field(0))], groups = len(groups), append(groups, namesakes{pair{record}, 1})
			} else if seen {
				if groups[at].count++; side == len(files)-1 {
					groups[at].pair[1] = record
				}
			}
		}
	}
	groups = slices.DeleteFunc(groups, func(g namesakes) bool { return g.pair[1] == nil || g.count > rare })
	confirmation := func(record clean.Record) uint64 { return Identity(fields, record) ^ clean.Hash(record.Field(0)) }
	byChance := 0
	for i, g := range groups {
		own := confirmation(g.pair[0])
		if own == confirmation(g.pair[1]) {
			sure = append(sure, g.pair)
		}
		for shift := 1; shift <= shifts && shift < len(groups); shift++ {
			if own == confirmation(groups[(i+shift)%len(groups)].pair[1]) {
				byChance++
			}
		}
	}
	if len(sure)*shifts < wellPastChance*byChance {
		return nil
	}
	return sure
}

// steadiness estimates a field's steadiness from the pairs, shrunk towards a prior.
func steadiness(pairs []pair, f, fields int, guess float64) float64 {
	const guessPairs = 2
	// A sample holds no record twice, so pairs that differ in nothing else could only disagree.
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool {
		differs := false
		for g := range fields {
			differs = differs || g != f && !slices.Equal(p[0].Field(g), p[1].Field(g))
		}
		return !differs || len(p[0].Field(f)) == 0 || len(p[1].Field(f)) == 0
	})
	var agreed, strangers, strangersAgreed float64
	for i, p := range pairs {
		if slices.Equal(p[0].Field(f), p[1].Field(f)) {
			agreed++
		}
		for shift := 1; shift <= shifts && shift < len(pairs); shift++ {
			if strangers++; slices.Equal(p[0].Field(f), pairs[(i+shift)%len(pairs)][1].Field(f)) {
				strangersAgreed++
			}
		}
	}
	expected := float64(float64(len(pairs)) * strangersAgreed / max(strangers, 1))
	return (agreed - expected + float64(guess*guessPairs)) / (float64(len(pairs)) - expected + guessPairs)
}
