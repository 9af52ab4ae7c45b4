package schema

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bloomlink/bloomlink/internal/text"
)

// header is a column's header, taken apart.
type header struct {
	words   []string
	tags    tag    // what the known words mean
	topic   string // the usual name of the thing, if a word gives one
	number  int    // 2 for "apellido2"
	unknown bool   // some word is not in the vocabulary
	mute    bool   // it says nothing, like "V1"
	cut     bool   // it may have been cut short by a DBF
}

var (
	// exportPrefix is the table alias that a query leaves on its columns.
	exportPrefix = regexp.MustCompile(`^[A-Za-z]\.([A-Za-z]{2})`)
	camelHump    = regexp.MustCompile(`([a-z])([A-Z])`)
	headerWord   = regexp.MustCompile(`[A-Z]+|[0-9]+`)
	fieldWord    = regexp.MustCompile(`[A-Z0-9]+`)
	muteHeader   = regexp.MustCompile(`^([A-Z]|COL|COLUMN|COLUNA|COLUMNA|COLONNE|SPALTE|` +
		`VAR|FIELD|CAMPO|CHAMP|FELD|ATTR|UNNAMED)?[0-9]*$`)
)

const dbfHeaderLength = 10

func readHeader(s string) header {
	if muteHeader.MatchString(text.Key(s)) {
		return header{mute: true, unknown: true}
	}
	s = text.Tidy(s)
	cut := len(s) == dbfHeaderLength
	s = exportPrefix.ReplaceAllString(s, "$1")
	h := readWords(camelHump.ReplaceAllString(s, "$1 $2"), cut)
	if flat := readWords(s, cut); h.unknown && !flat.unknown { // its capitals start no words
		return flat
	}
	return h
}

func readWords(s string, cut bool) header {
	var words []string
	h := header{cut: cut}
	for _, word := range headerWord.FindAllString(string(text.Fold(nil, []byte(s))), -1) {
		if n, err := strconv.Atoi(word); err == nil {
			h.number = n
		} else {
			words = append(words, word)
		}
	}
	if last := len(words) - 1; cut && last > 0 {
		words[last] = completeWord(words[last])
	}
	// Read as a whole first, so that "sur_name" and "e-mail" are one word.
	if whole := strings.Join(words, ""); vocabulary[whole] != (meaning{}) {
		words = []string{whole}
	}
	for _, word := range words {
		h.words = append(h.words, splitCompound(word)...)
	}
	for i, word := range h.words {
		m, known := vocabulary[word]
		if word == "NO" && i == 0 { // "nome" in front, "number" behind
			m.tags = tName
		}
		if m.tags&tAlone != 0 && len(h.words) > 1 {
			continue
		}
		h.tags |= m.tags
		h.unknown = h.unknown || !known
		if m.topic != "" {
			h.topic = m.topic
		}
	}
	return h
}

// mayBeCutBirth reports whether a DBF may have cut the header from one that ends in
// "birth". DATE_OF_BI may also be that of a biopsy, so the values must decide.
func (h header) mayBeCutBirth() bool {
	start := strings.Join(h.words, "")
	return h.cut && h.unknown && start != "" && slices.ContainsFunc([]string{
		"DATEOFBIRTH", "YEAROFBIRTH", "DATADENASCIMENTO", "DATANASCIMENTO", "ANODENASCIMENTO",
		"FECHADENACIMIENTO", "FECHANACIMIENTO", "DATEDENAISSANCE", "DATENAISSANCE",
	}, func(whole string) bool { return strings.HasPrefix(whole, start) })
}

// completeWord restores the end of a word that Brazil's long headers often lose.
func completeWord(start string) string {
	longWords := []string{
		"COMPLETO", "APELIDO", "PESSOA", "FAMILIAR", "NASCIMENTO", "LOGRADOURO",
		"LOCALIDADE", "CADASTRO", "ENTREVISTADOR",
	}
	for _, word := range longWords {
		if len(start) >= 4 && strings.HasPrefix(word, start) {
			return word
		}
	}
	return start
}

// splitCompound cuts a word such as DTNASCMAE into the fewest known words.
// Failing that, it cuts a long known word off either end.
func splitCompound(word string) []string {
	const longest, distinctive = 40, 4
	if len(word) > longest {
		return []string{word}
	}
	known := func(part string) bool {
		m, ok := vocabulary[part]
		return ok && (m.tags&tAlone == 0 || part == word)
	}
	best := make([][]string, len(word)+1) // best[n] covers word[:n]
	best[0] = []string{}
	for end := 1; end <= len(word); end++ {
		for start := range end {
			shorter := best[end] == nil || len(best[start])+1 < len(best[end])
			// Short words turn up by chance: MOMNAME is MOM and NAME, not MO and MNAME.
			surer := start > 0 && len(best[start])+1 == len(best[end]) &&
				min(shortest(best[start]), end-start) > shortest(best[end])
			if best[start] != nil && (shorter || surer) && known(word[start:end]) {
				best[end] = append(slices.Clone(best[start]), word[start:end])
			}
		}
	}
	if parts := best[len(word)]; parts != nil {
		return parts
	}
	for n := len(word) - 1; n >= distinctive; n-- {
		if cut := len(word) - n; known(word[cut:]) {
			return []string{word[:cut], word[cut:]}
		}
		if known(word[:n]) {
			return []string{word[:n], word[n:]}
		}
	}
	return []string{word}
}

func shortest(words []string) int {
	length := math.MaxInt
	for _, word := range words {
		length = min(length, len(word))
	}
	return length
}

// has reports whether the header has any of the tags.
func (h header) has(t tag) bool { return h.tags&t != 0 }

// only reports whether the header says nothing beyond the tags.
func (h header) only(t tag) bool { return !h.unknown && h.tags&^(t|tFiller|tPerson|tAlone) == 0 }

// subject returns the usual name of the place or attribute that the header
// names, or "".
func (h header) subject() string {
	if h.has(tBirth) && h.has(tPlace) {
		if h.topic == "" || h.topic == "city" {
			return "birth_place"
		}
		return "birth_" + h.topic
	}
	return h.topic
}
