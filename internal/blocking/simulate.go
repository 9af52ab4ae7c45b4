package blocking

import "math/rand/v2"

const (
	// linkableMargin is how far above the floor, in half bits, a pair must be to count.
	linkableMargin = 4
	// fieldsLost is how often a careful clerk leaves a field empty.
	fieldsLost = 0.04
)

// simulatePairs adds clerical errors to real rows, and keeps the pairs that are
// damaged yet could still be linked: the ones that the keys must be chosen for.
func (p *Plan) simulatePairs(random *rand.Rand, held, probing []Sketch) (originals, corrupted []Sketch) {
	screen := newScreen(p.Lanes)
	for try := 0; try < 8*trialPairs && len(originals) < trialPairs && len(held) > 0 && len(probing) > 0; try++ {
		original := &held[random.IntN(len(held))]
		copied := p.corrupt(random, *original, &probing[random.IntN(len(probing))])
		// Files with little to go on have no linkable pairs; any will do then.
		if screen.weigh(&copied, original) >= min(p.Floor+linkableMargin, int32(original.Rarity()*3/4)) {
			originals, corrupted = append(originals, *original), append(corrupted, copied)
		}
	}
	return originals, corrupted
}

// corrupt returns a sketch with errors, and with the gaps of a row from the other file.
func (p *Plan) corrupt(random *rand.Rand, sketch Sketch, gaps *Sketch) Sketch {
	carelessness, lost := 1+float64(2*random.Float64()), false
	for i, lane := range p.Lanes {
		if i == 0 || lane.Field != p.Lanes[i-1].Field {
			lost = random.Float64() < fieldsLost*carelessness
		}
		t, chance := traits[lane.Part], random.Float64()/carelessness
		switch {
		// Whether a name has a second word belongs mostly to the person, not to the file.
		case lost || sketch[i] == 0 || gaps[i] == 0 && (lane.Part != secondName || random.IntN(4) == 0):
			sketch[i] = 0
		case chance < t.replaced:
			sketch[i] ^= random.Uint32() &^ rarityByte
		case chance < t.replaced+t.mistyped:
			kept := [...]uint32{headByte, tailByte, wholeByte}[random.IntN(2+min(int(t.third), 1))]
			sketch[i] ^= random.Uint32() &^ rarityByte &^ kept
		}
	}
	return sketch
}
