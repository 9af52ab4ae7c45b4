package sealed

import (
	"fmt"
	"slices"
)

// Joiner finds the slots of two files that share a tag. It serves one goroutine.
//
// The tags are cut into as many ranges as the larger file has piles. Tags are random,
// so any run of ranges holds a fair sample of the pairs.
type Joiner struct {
	files [2]*File
	// slots holds the pile of each file that was read last, and piles its number plus one.
	slots [2][]byte
	piles [2]int
}

// NewJoiner returns a Joiner of two files with the same terms.
func NewJoiner(files [2]*File) *Joiner { return &Joiner{files: files} }

// Ranges returns the number of ranges that two files are joined in.
func Ranges(files [2]*File) int { return max(files[0].Piles(), files[1].Piles()) }

// Join calls each for the pairs of slots in a range, in the order of their tags.
func (j *Joiner) Join(tagRange int, each func(x, y []byte)) error {
	for side, f := range j.files {
		if err := j.load(side, tagRange/(Ranges(j.files)/f.Piles())); err != nil {
			return err
		}
	}
	size := j.files[0].Layout.SlotBytes
	for xs, ys := j.slots[0], j.slots[1]; len(xs) > 0 && len(ys) > 0; {
		x, y := Tag(xs), Tag(ys)
		if x == y {
			each(xs[:size], ys[:size])
		}
		if x <= y {
			xs = xs[size:]
		}
		if y <= x {
			ys = ys[size:]
		}
	}
	return nil
}

func (j *Joiner) load(side, pile int) (err error) {
	if j.piles[side] == pile+1 {
		return nil
	}
	f := j.files[side]
	j.piles[side] = 0
	if j.slots[side], err = f.ReadPile(j.slots[side], pile); err != nil {
		return err
	}
	if disordered, repeated := f.CheckOrder(j.slots[side], pile); disordered > 0 || repeated > RepeatsByChance {
		return fmt.Errorf("%s: its tags repeat or are out of order, which encode never lets them be; "+
			"have its owner run audit", f.Path)
	}
	j.piles[side] = pile + 1
	return nil
}

// RepeatsByChance is the most tags of a pile that may repeat an earlier one. In the largest files a few do.
const RepeatsByChance = 2

// CheckOrder counts the slots of a pile that are out of their place, and those that repeat a tag.
func (f *File) CheckOrder(slots []byte, pile int) (disordered, repeated int) {
	var previous uint64
	for slot := range slices.Chunk(slots, f.Layout.SlotBytes) {
		switch tag := Tag(slot); {
		case tag < previous || int(tag>>(64-f.pileBits())) != pile:
			disordered++
		case tag == previous:
			repeated++
		}
		previous = Tag(slot)
	}
	return disordered, repeated
}
