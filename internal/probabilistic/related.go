package probabilistic

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
)

// relatedUnmatched objects if training found next to no matches between two tables that look related.
func relatedUnmatched(c *engine.Candidates) string {
	const fewMatches = 0.02 // for each row
	if c.Within() || c.Encoded != nil || c.Model.Weights.Matches > fewMatches {
		return ""
	}
	const opening = "few or no matches were found, yet the files look related: "
	const remedy = "; check that both files write it in the same script and form, and check the columns with inspect"
	fields := c.Model.Rules.Fields
	// Names in another script, or dates read wrongly, hide every match.
	suspects := []func(kind.Kind) bool{kind.Kind.IsName, func(k kind.Kind) bool { return k == kind.BirthDate }}
	for _, suspect := range suspects {
		own, rest := split(fields, suspect)
		if len(own) == 0 || len(rest) == 0 {
			continue
		}
		others := coincide(c, jointKey(rest...))
		if others.beyondChance(c) {
			return fmt.Sprintf(opening+"far more rows agree on %s than chance explains, but not on %s"+remedy,
				namesOf(fields, rest), namesOf(fields, own))
		}
		unalike := func(f int) bool { return !coincide(c, firstWord(f)).asByChance() }
		if coincide(c, firstWord(own[0])).never() && !slices.ContainsFunc(rest, unalike) {
			return fmt.Sprintf(opening+"they have like values of %s, but %s next to never agrees"+remedy,
				namesOf(fields, rest), namesOf(fields, own[:1]))
		}
	}
	return ""
}

// split returns the numbers of the fields of the chosen kinds, and of the rest.
func split(fields []schema.Field, chosen func(kind.Kind) bool) (own, rest []int) {
	for f, field := range fields {
		if chosen(field.Kind) {
			own = append(own, f)
		} else {
			rest = append(rest, f)
		}
	}
	return own, rest
}

func namesOf(fields []schema.Field, chosen []int) string {
	var names []string
	for _, f := range chosen {
		names = append(names, fields[f].Name)
	}
	return strings.Join(names, ", ")
}

// coincidence counts the pairs, of one row from each source's sample, that agree on some fields.
type coincidence struct {
	found float64
	// chance is how many would if no person were in both. It follows from the pairs within
	// each sample, which allow for twins and for fields that imply each other.
	chance float64
}

func coincide(c *engine.Candidates, keyOf keyFunc) (co coincidence) {
	var counts [2]map[uint64]float64
	var agreeing [2]float64
	for end, s := range c.Ends() {
		counts[end] = map[uint64]float64{}
		for _, record := range s.Sample.Records {
			if key, complete := keyOf(record); complete {
				agreeing[end] += counts[end][key]
				counts[end][key]++
				if end == 1 {
					co.found += counts[0][key]
				}
			}
		}
	}
	// The Cauchy–Schwarz bound. One pair is added to each, since a sample may show none.
	co.chance = 2 * math.Sqrt((agreeing[0]+1)*(agreeing[1]+1))
	return co
}

// keyFunc returns what two rows must share to agree, and whether a row has it.
type keyFunc func(clean.Record) (key uint64, complete bool)

func jointKey(fields ...int) keyFunc {
	return func(record clean.Record) (key uint64, complete bool) {
		for _, f := range fields {
			value := record.Field(f)
			if len(value) == 0 {
				return 0, false
			}
			key = clean.Hash([]uint64{key, clean.Hash(value)})
		}
		return key, true
	}
}

// firstWord keys a name by its given name, since whole names are too rare to coincide in a small file.
func firstWord(field int) keyFunc {
	return func(record clean.Record) (key uint64, complete bool) {
		if value := record.Field(field); len(value) > 0 {
			return value[0], true
		}
		return 0, false
	}
}

// beyondChance reports whether the pairs are several times more than both chance and the fitted matches explain.
func (co coincidence) beyondChance(c *engine.Candidates) bool {
	matches := c.Model.Weights.Matches * float64(c.Held.Usable)
	for _, s := range c.Ends() {
		matches *= min(float64(len(s.Sample.Records))/float64(max(s.Usable, 1)), 1)
	}
	const times, margin = 3, 10
	return co.found > float64(times*(co.chance+matches))+margin
}

// asByChance reports whether values agree across the sources about as often as within them, or more.
func (co coincidence) asByChance() bool { return co.found > co.chance/2 }

// never reports whether values that often agree within the sources next to never do across them.
func (co coincidence) never() bool { return co.chance >= enoughToJudge && co.found < co.chance/100 }
