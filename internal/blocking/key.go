package blocking

// Atom is a lane, or one byte of it, as a part of a key.
type Atom struct {
	Lane uint32 `json:"Lane"`
	// Mask selects the bytes that must agree.
	Mask uint32 `json:"Mask"`
	// Worth is the rarity of a single byte. A whole lane brings its own.
	Worth uint32 `json:"Worth"`
}

// Key is a blocking key. A row's key takes atoms from the front until their
// rarities add up to what the plan needs: a rare surname is a key by itself,
// while MARIA SILVA is narrowed by whatever comes next. Rows that agree on the
// atoms taken stop at the same place, so they get the same key.
type Key []Atom

// maxAtoms is the length of the longest key.
const maxAtoms = 8

// hash returns a row's key and how many atoms went into it.
func (k Key) hash(sketch *Sketch, need uint32) (hash uint32, taken int) {
	var rarity uint32
	for _, atom := range k {
		if rarity >= need {
			break
		}
		lane := sketch[atom.Lane%Lanes]
		value := lane & atom.Mask
		rarity += value & rarityByte
		if lane != 0 {
			rarity += atom.Worth
		}
		hash = (hash ^ value) * 0x9e3779b1
		hash ^= hash >> 15
		taken++
	}
	if rarity+shortfall < need || rarity == 0 && len(k) > 0 {
		return noKey, taken
	}
	return hash*0x85ebca6b | 1, taken
}

// noKey is the hash of a row that has too little to search on.
const noKey = 0

// shortfall is how far, in half bits, a row that runs out of atoms may fall
// short of the need and still get a key.
const shortfall = 10

// order returns the rank by which rows that share a crowded key are sorted:
// the values that the key did not take, so that the most alike lie side by side.
func (k Key) order(sketch *Sketch, need uint32) uint32 {
	_, taken := k.hash(sketch, need)
	var order, used uint32
	for _, atom := range k[:taken] {
		if atom.Worth == 0 {
			used |= 1 << atom.Lane
		}
	}
	const bitsPerLane = 5
	room := 32 / bitsPerLane
	add := func(lane uint32) {
		if room > 0 && used&(1<<lane) == 0 {
			order = order<<bitsPerLane | sketch[lane%Lanes]>>8&(1<<bitsPerLane-1)
			used |= 1 << lane
			room--
		}
	}
	for _, atom := range k[taken:] {
		add(atom.Lane)
	}
	for lane := range uint32(Lanes) {
		add(lane)
	}
	return order
}

func (k Key) shared(x, y *Sketch, need uint32) bool {
	a, _ := k.hash(x, need)
	b, _ := k.hash(y, need)
	return a == b && a != noKey
}

// SharedKeys counts the plan's blocking keys on which two rows agree.
func (p *Plan) SharedKeys(x, y *Sketch) (n int) {
	for _, key := range p.Keys {
		if key.shared(x, y, p.Need) {
			n++
		}
	}
	return n
}
