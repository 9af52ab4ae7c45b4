package clean

import (
	"strings"

	"github.com/bloomlink/bloomlink/internal/text"
)

// class is the set of special parts that a word can play in a name.
type class uint16

const (
	particle    class = 1 << iota // DA, VAN
	alsoSurname                   // a particle that is the surname if it ends a name
	rareSurname                   // a particle that is the surname only if there is no other word for it
	conjunction                   // E and Y, unless they are initials
	prefix                        // joins the next word
	title
	honour    // follows a name
	shortMark // a suffix that is never a name, wherever it stands
	blank     // stands for one unknown word
	unnamed   // starts a description of someone with no name
	child     // does so if followed by OF or DE
	of
	ordinalEnding
)

// token is a word with its meaning.
type token struct {
	word   Word
	class  class
	suffix Suffix
}

func (t token) is(c class) bool { return t.class&c != 0 }

var specialWords = []struct {
	class  class
	suffix Suffix
	words  string
}{
	{class: particle, words: "DA DE DOS DEL DELLA DES LAS LOS VON DER DEN TER ZU OF THE"},
	{class: particle | alsoSurname, words: "DI DU LA LE VAN"},
	{class: particle | rareSurname, words: "DO DAS"},
	{class: conjunction, words: "E Y"},
	{class: prefix, words: "MC MAC"},
	{class: title, words: "MR MRS MS MISS MX DR DRA DOCTOR DOUTOR DOUTORA PROF PROFA PROFESSOR PROFESSORA " +
		"SIR DAME LORD LADY REV REVD REVEREND HON CAPT LT SGT SR SRA SRTA SENHOR SENHORA SENOR SENORA " +
		"HERR FRAU MME MLLE MONSIEUR MADAME BABY INFANT BOY GIRL"},
	{class: honour, words: "PHD MD ESQ"},
	{class: blank, words: "UNKNOWN UNK FNU LNU NMN NMI XX XXX XXXX XXXXX IGNORADO IGNORADA " +
		"DESCONHECIDO DESCONHECIDA DESCONOCIDO DESCONOCIDA UNBEKANNT INCONNU INCONNUE"},
	{class: unnamed, words: "RN RECEM RECIEN NATIMORTO NATIMORTA FETO GEMELAR " +
		"INDIGENTE NEWBORN STILLBORN UNIDENTIFIED"},
	{class: child, words: "BABY INFANT FILHO FILHA HIJO HIJA"},
	{class: of, words: "OF DE"},
	{class: ordinalEnding, words: "ST ND RD TH O A"},
	{class: shortMark, suffix: Senior, words: "SR SNR"},
	{class: shortMark, suffix: Junior, words: "JR JNR II"},
	{class: shortMark, suffix: Grandson, words: "III"},
	{class: shortMark, suffix: Fourth, words: "IV"},
	{suffix: Senior, words: "SENIOR"},
	{suffix: Junior, words: "JUNIOR FILHO"},
	{suffix: Grandson, words: "NETO NETTO"},
	{suffix: Nephew, words: "SOBRINHO"},
	{suffix: Fourth, words: "BISNETO"},
}

// lexicon finds a special word with one multiplication and no collisions.
type lexicon struct {
	multiplier Word
	slots      [1 << lexiconBits]uint8 // indexes of tokens
	tokens     [256]token
}

const lexiconBits = 12

var specials = newLexicon()

func newLexicon() *lexicon {
	l := new(lexicon)
	indexes := map[Word]uint8{}
	for _, group := range specialWords {
		for spelling := range strings.FieldsSeq(group.words) {
			word := NewWord(spelling)
			if indexes[word] == 0 {
				indexes[word] = uint8(len(indexes) + 1)
			}
			t := &l.tokens[indexes[word]]
			*t = token{word, t.class | group.class, max(t.suffix, group.suffix)}
		}
	}
	// A few dozen tries find a multiplier that gives every word a slot of its own.
	const golden = 0x9e3779b97f4a7c15
	for l.multiplier = golden; !l.place(len(indexes)); l.multiplier *= golden {
		clear(l.slots[:])
	}
	return l
}

func (l *lexicon) place(count int) bool {
	for i := 1; i <= count; i++ {
		slot := l.slot(l.tokens[i].word)
		if *slot != 0 {
			return false
		}
		*slot = uint8(i)
	}
	return true
}

// slot first copies the letters downwards, as a product's high bits would
// otherwise see little of a short word.
func (l *lexicon) slot(w Word) *uint8 { return &l.slots[(w^w>>32)*l.multiplier>>(64-lexiconBits)] }

func (l *lexicon) find(w Word) token {
	if t := l.tokens[*l.slot(w)]; t.word == w {
		return t
	}
	return token{word: w}
}

// isNoName reports whether a key is a remark typed in place of a name.
func isNoName(key []byte) bool {
	switch string(key) {
	case "NN", "NONAME", "UNNAMED", "ANONYMOUS", "DECEASED", "NULLNULL", "NONENONE", "TESTTEST",
		"SEMNOME", "SEMPAI", "SEMMAE", "FALECIDO", "FALECIDA", "ANONIMO", "TESTE", "PAIIGNORADO", "MAEIGNORADA",
		"PAIDESCONHECIDO", "MAEDESCONHECIDA", "PAINAODECLARADO", "MAENAODECLARADA", "NOMEIGNORADO",
		"SINNOMBRE", "OHNENAMEN", "ANONYM", "SANSNOM", "ANONYME":
		return true
	}
	return text.IsPlaceholder(key) || isShortPlaceholder(key)
}
