package clean

import "github.com/bloomlink/bloomlink/internal/names"

// In "Sita W/O Manoj" only the first word is the person's. The husband, or the
// father after S/O and D/O, feeds a field of his own.

// relative is someone named within the person's own name.
type relative struct {
	relation names.Relation
	name     []byte
}

// scanOwn is scan, but stops where a cell goes on to name a relative, whom it notes.
func (s *nameScanner) scanOwn(cell []byte) {
	tokens, commas, letters := len(s.tokens), len(s.commas), s.letters
	if s.scan(cell); !mayNameRelative(s.tokens[tokens:]) || s.keepsRelatives {
		return
	}
	own, relation, name := names.CutRelative(cell)
	s.tokens, s.commas, s.letters = s.tokens[:tokens], s.commas[:commas], letters
	if s.scan(own); relation == names.Patronym {
		s.scan(name)
	} else if s.own && relation != "" {
		name, _, _ = names.CutRelative(name) // he may be named with his own father
		s.relative = relative{relation, name}
	}
}

// mayNameRelative spares nearly every name the search for a mark.
func mayNameRelative(tokens []token) bool {
	for i := 2; i < len(tokens); i++ {
		if tokens[i].is(kin) && tokens[i-1].is(kin) {
			return true
		}
	}
	return false
}

// readRelative reads the relative whom the row's own name gave, if he is the one that a field is for.
func (s *nameScanner) readRelative(f *field) places {
	s.reset()
	if s.relative.relation != "" && string(s.relative.relation) == f.name {
		s.scan(s.relative.name)
	}
	if len(s.tokens) > 1 && s.tokens[0].is(deceased) {
		s.tokens = append(s.tokens[:0], s.tokens[1:]...)
	}
	if s.spellsNoName(0) {
		s.reset()
	}
	return places{true, true}
}
