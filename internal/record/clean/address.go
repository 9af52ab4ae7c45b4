package clean

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/bloomlink/bloomlink/internal/text"
)

// appendAddress appends the words of a folded address, each in its short form.
// Its numbers go first, longest first, since files put the house number on
// either side of a street, whose name may have a number too.
func appendAddress(dst, folded []byte) []byte {
	numbers := make([][]byte, 0, 8)
	origin, start := len(dst), 0
	for i := 0; i <= len(folded); i++ {
		if i < len(folded) && (text.IsLetter(folded[i]) || text.IsDigit(folded[i])) {
			continue
		}
		word := folded[start:i]
		start = i + 1
		if isHouseNumber(word) {
			numbers = append(numbers, text.TrimZeros(word))
		} else if short, ok := shortForms[string(word)]; ok {
			dst = append(dst, short...)
		} else if stem, ok := bytes.CutSuffix(word, []byte("STRASSE")); ok {
			dst = append(append(dst, stem...), "STR"...)
		} else {
			dst = append(dst, word...)
		}
	}
	slices.SortFunc(numbers, func(x, y []byte) int { return cmp.Or(len(y)-len(x), bytes.Compare(x, y)) })
	street := len(dst)
	for _, number := range numbers {
		dst = append(dst, number...)
	}
	dst = append(dst, dst[origin:street]...)
	return slices.Delete(dst, origin, street)
}

// isHouseNumber is true of 12 and 12B, but not of 5TH.
func isHouseNumber(word []byte) bool {
	return len(word) > 0 && text.IsDigit(word[0]) && text.AllDigits(word[:len(word)-1])
}

var shortForms = map[string]string{
	"STREET": "ST", "SAINT": "ST", "ROAD": "RD", "AVENUE": "AV", "AVE": "AV", "DRIVE": "DR", "LANE": "LN",
	"COURT": "CT", "PLACE": "PL", "BOULEVARD": "BD", "BLVD": "BD", "CRESCENT": "CR", "CRES": "CR",
	"CLOSE": "CL", "CIRCLE": "CIR", "CIRCUIT": "CCT", "TERRACE": "TER", "TCE": "TER", "SQUARE": "SQ",
	"HIGHWAY": "HWY", "PARKWAY": "PKWY", "PARADE": "PDE", "GARDENS": "GDNS", "TRAIL": "TRL", "MOUNT": "MT",
	"NORTH": "N", "SOUTH": "S", "EAST": "E", "WEST": "W",
	"NORTHEAST": "NE", "NORTHWEST": "NW", "SOUTHEAST": "SE", "SOUTHWEST": "SW",
	"APARTMENT": "AP", "APT": "AP", "SUITE": "STE",

	"RUA": "R", "AVENIDA": "AV", "TRAVESSA": "TV", "TRAV": "TV", "ALAMEDA": "AL", "PRACA": "PC", "PCA": "PC",
	"RODOVIA": "ROD", "ESTRADA": "EST", "ESTR": "EST", "JARDIM": "JD", "VILA": "VL", "PARQUE": "PQ",
	"QUADRA": "QD", "LOTE": "LT", "BLOCO": "BL", "CONJUNTO": "CJ", "CONJ": "CJ", "APARTAMENTO": "AP", "APTO": "AP",
	"DOUTOR": "DR", "PROFESSOR": "PROF",

	"CALLE": "C", "AVDA": "AV", "PLAZA": "PL", "PZA": "PL", "CARRETERA": "CTRA",

	"PLATZ": "PL",

	"RUE": "R", "CHEMIN": "CH", "IMPASSE": "IMP", "ROUTE": "RTE",
}
