package names

import "strings"

var asideWords = ReadLabels("aside_words.txt")

// AsideWord says what a word brings into a name: "surname" for NEE, "alias" for AKA, "note" for DECEASED,
// or else "". An inline word does so outside brackets too.
func AsideWord(word []byte) (brings string, inline bool) {
	label, _ := asideWords.Find(word)
	return strings.CutSuffix(label, " inline")
}
