package names

import (
	"strings"
	"sync"
)

// ByLabel returns the words of one of this package's files under each label.
func ByLabel(file string) map[string][]string {
	words := map[string][]string{}
	for label, line := range List(file) {
		words[label] = append(words[label], line...)
	}
	return words
}

// Romanize replaces the lower-case letters for which a general transliteration is wrong in a name.
func Romanize(s string) string { return romanizer().Replace(s) }

var romanizer = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for latin, letters := range List("letters.txt") {
		for _, letter := range letters {
			pairs = append(pairs, letter, strings.TrimPrefix(latin, "-"))
		}
	}
	return strings.NewReplacer(pairs...)
})
