package compare

import (
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// leastAbbreviated is the share of pairs with an initial that the priors for m assume, by place.
var leastAbbreviated = [...]float32{frequency.Given: 0.015, frequency.Middle: 0.15, frequency.Surname: 0.004}

// abbreviatedShares returns, for each feature of a name, the share of pairs in which either word is an initial.
// Strangers' words are cut short as often as one person's, so that share is a factor of u as it is of m.
func (r *Rules) abbreviatedShares() []float32 {
	shares := make([]float32, len(r.Features))
	for i, f := range r.Features {
		if f.Aspect > Surname {
			continue
		}
		whole := float32(1)
		for letter := 'A'; letter <= 'Z'; letter++ {
			initial := clean.NewWord(string(letter))
			if share, common := r.Frequencies[f.Field].Words[f.Aspect].Lookup(uint64(initial)); common {
				whole -= share
			}
		}
		shares[i] = max(1-float32(whole*whole), leastAbbreviated[f.Aspect])
	}
	return shares
}

// initials returns the outcome of two words that begin alike, and of which one at least is an initial.
func (n *nameComparison) initials(aspect Aspect, x, y clean.Word) Outcome {
	field := &n.Frequencies[n.field]
	outcome := Outcome{Level: Initial, U: field.Initials[aspect].Frequency(uint64(x.Prefix(1)))}
	if x != y {
		outcome.ExactU = field.Words[aspect].Frequency(uint64(max(x, y)))
	}
	if aspect != MiddleNames { // there it is a factor once for all the words
		outcome.U *= n.abbreviated[n.first+int(aspect)]
	}
	return outcome
}

// takesMiddleName reports whether two names could be those of one who goes by a middle name:
// EDGAR J and JAMES E, or MARLIN and JAMES M.
func takesMiddleName(x, y *words) bool {
	inX, inY := x.hasMiddleInitial(y.given), y.hasMiddleInitial(x.given)
	return inX && inY || inY && x.middles == 0 || inX && y.middles == 0
}

func (w *words) hasMiddleInitial(of clean.Word) bool {
	return w.middles > 0 && w.middle[0] == of.Prefix(1)
}

// takeMovedInitial is takeMoved for a given name that the other name has as its first middle initial.
func (n *nameComparison) takeMovedInitial(given clean.Word, from *words) float32 {
	if !from.hasMiddleInitial(given) {
		return 1
	}
	return n.Frequencies[n.field].Initials[frequency.Middle].Frequency(uint64(from.take(0)))
}
