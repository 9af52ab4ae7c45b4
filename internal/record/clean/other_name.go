package clean

import (
	"bytes"
	"regexp"

	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/text"
)

// addOtherName adds an alias or a former name to field f. What it lacks comes from the first name,
// so a maiden name goes with the given names. A lone word of no known place is tried in both.
func (c *Cleaner) addOtherName(f int, first, other Name, placeUnknown bool) {
	if len(other) == 0 || len(first) == 0 {
		c.addFurther(f, other)
		return
	}
	name := append(c.several.whole[:0], other...)
	if other.Given() == 0 {
		name[0] = first[0]
		if len(other.Middle()) == 0 || other.Surname() != 0 {
			name = append(append(name[:2], first.Middle()...), other.Middle()...)
		}
	}
	if other.Surname() == 0 {
		if name[1] = first[1]; len(other.Middle()) == 0 {
			name = append(name[:2], first.Middle()...)
		}
	}
	c.addFurther(f, name[:min(len(name), MaxFieldWords)])
	if placeUnknown && other.Surname() == 0 && len(other.Middle()) == 0 {
		name = append(name[:0], first...)
		name[1] = uint64(other.Given())
		c.addFurther(f, name)
	}
	c.several.whole = name
}

var (
	// aside matches words in brackets or in quotation marks.
	aside      = regexp.MustCompile(`[(\[{]([^)\]}]*)[)\]}]|["“„«]([^"“”»]*)["“”»]`)
	asideWords = names.ReadLabels("aside_words.txt")

	onlyColumn = []column{{}}
	asGiven    = field{given: onlyColumn}
	asSurname  = field{surname: onlyColumn}
	asWhole    = field{whole: onlyColumn}
)

// readAsides adds the names that stand in brackets or quotes within the first name of field f.
func (c *Cleaner) readAsides(f int, first Name, cells [][]byte) {
	columns := &c.fields[f]
	read := func(list []column, as *field) {
		for _, col := range list {
			cell := cells[col.index]
			for _, at := range aside.FindAllSubmatchIndex(cell, MaxValues) {
				if quoted := at[2] < 0; !quoted {
					c.readAside(f, first, cell[at[2]:at[3]], as)
				} else if at[1]-at[0] < len(cell) {
					c.readAside(f, first, cell[at[4]:at[5]], &asGiven)
				}
			}
		}
	}
	read(columns.whole, &asWhole)
	read(columns.given, &asGiven)
	read(columns.middle, &asGiven)
	read(columns.surname, &asSurname)
}

func (c *Cleaner) readAside(f int, first Name, words []byte, as *field) {
	opening, rest, _ := bytes.Cut(bytes.TrimSpace(words), []byte(" "))
	c.buffer = text.AppendKey(c.buffer[:0], opening)
	switch meaning, _ := asideWords.Find(c.buffer); {
	case meaning == "surname":
		words, as = rest, &asSurname
	case meaning == "alias":
		words, as = rest, &asWhole
	case meaning == "note" || bytes.ContainsAny(words, "0123456789") || len(c.buffer) < 2:
		return
	}
	c.several.value = c.scanner.appendName(c.several.value[:0], as, [][]byte{words})
	c.addOtherName(f, first, c.several.value, as == &asWhole)
}
