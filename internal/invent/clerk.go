package invent

// record returns a person's row, with clerical errors and with changes such as a new surname.
func (w *world) record(p person) person {
	for _, word := range []*string{&p.given, &p.maternal, &p.paternal, &p.mother} {
		if w.errs(0.04) {
			*word = w.mistype(*word)
		}
	}
	switch {
	case w.errs(0.04):
		p.maternal = p.maternal[:1]
	case w.errs(0.04):
		p.maternal = ""
	case p.sex == "F" && w.errs(0.03):
		p.maternal, p.paternal = p.paternal, w.surnames.draw()
	}
	switch year, month, day := p.birth[:4], p.birth[5:7], p.birth[8:]; {
	case day <= "12" && w.errs(0.03):
		p.birth = year + "-" + day + "-" + month
	case w.errs(0.02):
		p.birth = year[:3] + string(rune('0'+w.IntN(10))) + p.birth[4:]
	}
	if w.errs(0.005) {
		p.sex = map[string]string{"F": "M", "M": "F"}[p.sex]
	}
	if w.errs(0.05) {
		p.town = w.towns.draw()
	}
	for _, cell := range []*string{&p.birth, &p.sex, &p.mother, &p.town} {
		if w.errs(0.02) {
			*cell = ""
		}
	}
	return p
}

// mistype drops, doubles, replaces or swaps a letter.
func (w *world) mistype(word string) string {
	i := w.IntN(len(word) - 1)
	before, letter, after := word[:i], word[i:i+1], word[i+1:]
	switch w.IntN(4) {
	case 0:
		return before + after
	case 1:
		return before + letter + letter + after
	case 2:
		return before + string(rune('A'+w.IntN(26))) + after
	}
	return before + after[:1] + letter + after[1:]
}
