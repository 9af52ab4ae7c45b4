package compare

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/mechanism"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// The words of a name are not drawn one by one: THI goes with NGUYEN, and APARECIDA with MARIA.
// Where two words that agree are such a custom, the later one counts for what it adds to the earlier.

// allowForCustoms raises the u of the later words of a name that agree.
func (n *nameComparison) allowForCustoms(a, b clean.Name) {
	given, middle := n.out[GivenName].Level.Agrees(), n.out[MiddleNames].Level
	middles := middle.Agrees() || middle == Mixed
	if !given && !middles {
		return
	}
	for _, aspect := range [...]Aspect{MiddleNames, Surname} {
		word, customs := &n.out[aspect], n.features[aspect].Customs
		if customs == nil || !word.Level.Agrees() && word.Level != Mixed {
			continue
		}
		lift := customaryLift(customs, aspect, a, b, given, middle)
		if !slices.Equal(a, b) {
			lift = max(lift, customaryLift(customs, aspect, b, a, given, middle))
		}
		word.U = min(word.U*lift, 1)
	}
}

// customaryLift returns how much likelier the words of one aspect of a name are, given the earlier words that agree.
func customaryLift(customs *frequency.Customs, aspect Aspect, name, other clean.Name, given bool, middle Level) float32 {
	agrees := func(word uint64) bool {
		return middle == Exact && len(name) == len(other) || middle == OneEdit || slices.Contains(other.Middle(), word)
	}
	after := func(earlier []uint64, word uint64) float32 {
		lift := float32(1)
		if given {
			lift = customs.Lift(uint64(name.Given()), word)
		}
		for _, before := range earlier {
			if found := customs.Lift(before, word); found > lift && agrees(before) {
				lift = found
			}
		}
		return lift
	}
	if aspect == Surname {
		return after(name.Middle(), uint64(name.Surname()))
	}
	lift := float32(1)
	for i, word := range name.Middle() {
		if agrees(word) {
			lift = max(lift, after(name.Middle()[:i], word))
		}
	}
	return lift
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
			add := func(earlier []uint64, word uint64) {
				joint.Add(uint64(name.Given()), word)
				for _, before := range earlier {
					joint.Add(before, word)
				}
			}
			if f.Aspect == Surname {
				add(name.Middle(), uint64(name.Surname()))
				continue
			}
			for i, word := range name.Middle() {
				add(name.Middle()[:i], word)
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
