package compare

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/clean"
	"github.com/bloomlink/bloomlink/internal/names"
)

// Nicknames knows which given names stand for each other.
type Nicknames struct {
	// groups lists, by sound, the groups that a name is in.
	groups map[clean.Word][]uint32
}

// NewNicknames returns the built-in list with some groups added.
func NewNicknames(added [][]string) *Nicknames {
	n := &Nicknames{groups: map[clean.Word][]uint32{}}
	for g, group := range slices.Concat(names.Nicknames(), added) {
		for _, name := range group {
			sound := clean.NewWord(name).Sound()
			n.groups[sound] = append(n.groups[sound], uint32(g))
		}
	}
	return n
}

func (n *Nicknames) related(x, y clean.Word) bool {
	groups := n.groups[y]
	return slices.ContainsFunc(n.groups[x], func(g uint32) bool { return slices.Contains(groups, g) })
}

// hint has a bit for each group of a name, so that most unrelated names are told apart without a look-up.
func (n *Nicknames) hint(sound clean.Word) (hint uint32) {
	for _, g := range n.groups[sound] {
		hint |= 1 << (g % 32)
	}
	return hint
}
