package clean

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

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
	if other.Suffix() == NoSuffix {
		name[0] |= uint64(first.Suffix())
	}
	if other.Surname() == 0 {
		if name[1] = first[1]; len(other.Middle()) == 0 {
			name = append(name[:2], first.Middle()...)
		}
	}
	if at := slices.Index(name[2:], uint64(other.Given())); at >= 0 { // a nickname in quotes
		name = slices.Delete(name, 2+at, 3+at)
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
	onlyColumn  = []column{{}}
	givenOnly   = field{given: onlyColumn}
	surnameOnly = field{surname: onlyColumn}
	wholeOnly   = field{whole: onlyColumn}
)

// readAsides adds the names that stand in brackets or quotes within the first name of field f.
func (c *Cleaner) readAsides(f int, first Name, cells [][]byte) {
	columns := &c.fields[f]
	read := func(list []column, as *field) {
		for _, col := range list {
			cell := text.Trim(cells[col.index])
			for n, rest := 0, cell; n < MaxValues && len(rest) > 0; n++ {
				var words []byte
				var quoted bool
				if words, rest, quoted = cutAside(rest); !quoted {
					c.readAside(f, first, words, as)
				} else if len(words)+2 < len(cell) { // not a whole cell in quotes
					c.readAside(f, first, words, &givenOnly)
				}
			}
		}
	}
	read(columns.whole, &wholeOnly)
	read(columns.given, &givenOnly)
	read(columns.middle, &givenOnly)
	read(columns.surname, &surnameOnly)
}

// cutAside returns the first words in brackets or in quotation marks, and what follows them.
func cutAside(cell []byte) (words, rest []byte, quoted bool) {
	const brackets, quotes = "([{", `"“„«`
	start := bytes.IndexAny(cell, brackets+quotes)
	if start < 0 {
		return nil, nil, false
	}
	opening, size := utf8.DecodeRune(cell[start:])
	cell, quoted = cell[start+size:], strings.ContainsRune(quotes, opening)
	closing := ")]}"
	if quoted {
		closing = `"“”»`
	}
	end := bytes.IndexAny(cell, closing)
	if end < 0 {
		return nil, nil, false
	}
	_, size = utf8.DecodeRune(cell[end:])
	return cell[:end], cell[end+size:], quoted
}

func (c *Cleaner) readAside(f int, first Name, words []byte, as *field) {
	opening, rest, _ := bytes.Cut(bytes.TrimSpace(words), []byte(" "))
	c.buffer = text.AppendKey(c.buffer[:0], opening)
	switch meaning, _ := names.AsideWord(c.buffer); {
	case meaning == "surname":
		words, as = rest, &surnameOnly
	case meaning == "alias":
		words, as = rest, &wholeOnly
	case meaning == "note" || bytes.ContainsAny(words, "0123456789") || len(c.buffer) < 2:
		return
	}
	c.several.aside[0] = words
	relative := c.scanner.relative // a parent's field may yet need it
	c.several.value = c.scanner.appendName(c.several.value[:0], as, c.several.aside[:])
	c.scanner.relative = relative
	c.addOtherName(f, first, c.several.value, as == &wholeOnly)
}
