package compare

import (
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/mechanism"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// The words of a name are not drawn one by one: THI goes with NGUYEN, and APARECIDA with MARIA.
// Where two words that agree are such a custom, the later one counts for what it adds to the earlier.

// agreedWords holds the latest words on which two names were found to agree.
type agreedWords struct {
	words [4]clean.Word
	count int
}

func (w *agreedWords) push(word clean.Word) {
	w.words[w.count%len(w.words)] = word
	w.count++
}

// add notes two words that agree. If they are spelt differently, either may be the one with a custom.
func (w *agreedWords) add(x, y clean.Word) {
	if w.push(x); x != y {
		w.push(y)
	}
}

// allowForCustom raises the u of two words that agree, given those that agreed before them.
func (n *nameComparison) allowForCustom(outcome *Outcome, aspect Aspect, x, y clean.Word) {
	customs := n.features[aspect].Customs
	if customs == nil {
		return
	}
	lift := float32(1)
	for _, before := range n.agreed.words[:min(n.agreed.count, len(n.agreed.words))] {
		if lift = max(lift, customs.Lift(uint64(before), uint64(x))); x != y {
			lift = max(lift, customs.Lift(uint64(before), uint64(y)))
		}
	}
	n.agreed.add(x, y)
	outcome.raise(lift)
}

// customRecords bounds the people of each file that customs are learned from.
const customRecords = 30_000

// learnCustoms finds which words go together, for the middle names or the surname of a name.
func (f *Feature) learnCustoms(files [][]frequency.Person) {
	if f.Kind != kind.Name || f.Aspect != MiddleNames && f.Aspect != Surname {
		return
	}
	joint := frequency.NewJoint()
	for _, people := range files {
		for _, person := range people[:min(len(people), customRecords)] {
			name := clean.Name(person[0].Field(f.Field))
			if len(name) == 0 {
				continue
			}
			words := name.Middle()
			if f.Aspect == Surname {
				words = []uint64{uint64(name.Surname())}
			}
			for _, word := range words {
				joint.Add(uint64(name.Given()), word)
				for _, other := range name.Middle() {
					if other != word {
						joint.Add(other, word)
					}
				}
			}
		}
	}
	f.Customs = joint.Customs()
}

// LearnCustoms finds the customary combinations of words in the people's names.
func (r *Rules) LearnCustoms(pool parallel.Pool, files [][]frequency.Person) error {
	if !mechanism.Customs.On() {
		return nil
	}
	return pool.Each(len(r.Features), func(_, i int) { r.Features[i].learnCustoms(files) })
}
