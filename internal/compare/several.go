package compare

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// Where a field has several values, any may match any. The pair that says most is compared, and its u is
// multiplied by the number of tries, since a stranger has that many chances to agree. The first values
// pay nothing, and stand unless another pair says more even so.

// choice is the pair of values that stands for a field.
type choice struct {
	values [2][]uint64
	// feature is the one whose u allows for the tries, of which there are none if the first values stand.
	feature int
	tries   float32
}

// chooser is a Comparer's scratch space for fields with several values.
type chooser struct {
	choices []choice
	values  [2][][]uint64
	records [2][]uint64
	first   Vector
}

// Closest returns two records with one value in each field: those of x and y that say most for a match.
// They hold until the Comparer's next call.
func (c *Comparer) Closest(x, y clean.Record) (clean.Record, clean.Record) {
	fields := len(c.Fields)
	several := x.Several(fields) | y.Several(fields)
	c.choices = c.choices[:0]
	for f := range fields {
		c.choices = append(c.choices, choice{values: [2][]uint64{x.Field(f), y.Field(f)}})
		if several>>f&1 != 0 && len(x.Field(f)) > 0 && len(y.Field(f)) > 0 {
			c.choose(f, x, y)
		}
	}
	assemble := func(side int) clean.Record {
		return clean.Assemble(&c.records[side], fields, func(f int) []uint64 { return c.choices[f].values[side] })
	}
	return assemble(0), assemble(1)
}

func (c *Comparer) compareSeveral(x, y clean.Record) Vector {
	vector := c.Compare(c.Closest(x, y))
	for _, chosen := range c.choices {
		if chosen.tries > 0 {
			vector[chosen.feature].U = min(vector[chosen.feature].U*chosen.tries, 1)
		}
	}
	return vector
}

func (c *Comparer) choose(f int, x, y clean.Record) {
	fields := len(c.Fields)
	xs, ys := x.AppendValues(c.values[0][:0], f, fields), y.AppendValues(c.values[1][:0], f, fields)
	c.values = [2][][]uint64{xs, ys}
	lo := 0
	for c.Features[lo].Field != f {
		lo++
	}
	hi := lo
	for hi < len(c.Features) && c.Features[hi].Field == f {
		hi++
	}
	tries := float32(len(xs) * len(ys))
	most := tries
	for i, a := range xs {
		for j, b := range ys {
			// Far down two long lists only equal values count, which bounds the costly comparisons.
			if (i+1)*(j+1) > clean.MaxValues && !slices.Equal(a, b) {
				continue
			}
			clear(c.vector[lo:hi])
			c.compareField(lo, a, b, x, y)
			if i+j == 0 {
				c.first = append(c.first[:0], c.vector[lo:hi]...)
			} else if gain, feature := gainOver(c.first, c.vector[lo:hi]); gain > most {
				most, c.choices[f] = gain, choice{[2][]uint64{a, b}, lo + feature, tries}
			}
		}
	}
}

// gainOver returns how many times more some outcomes say than the first, and the agreement that gains
// most. The gain is zero if none does: a second way to disagree is no evidence.
func gainOver(first, other Vector) (gain float32, feature int) {
	gain, most := float32(1), float32(1)
	for i, outcome := range other {
		ratio := outcome.roughRatio() / first[i].roughRatio()
		if gain *= ratio; ratio > most && outcome.Level.Agrees() {
			most, feature = ratio, i
		}
	}
	if most == 1 {
		return 0, 0
	}
	return gain, feature
}

// roughRatio is m/u with an m that is typical of the level. Values are chosen before any m is learned.
func (o Outcome) roughRatio() float32 {
	switch {
	case o.Level == Missing || o.Level == Absent || o.Level == Neither:
		return 1
	case o.Level == Exact:
		return 0.8 / o.U
	case o.Level == Different:
		return 0.02
	case o.Level.Agrees() || o.Level == Initial:
		return 0.03 / o.U
	}
	return max(0.003/o.U, 0.02)
}
