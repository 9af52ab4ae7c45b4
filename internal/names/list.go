package names

import (
	"embed"
	"iter"
	"strings"
)

//go:embed *.txt
var lists embed.FS

// List yields the entries of one of this package's files.
func List(file string) iter.Seq2[string, []string] {
	data, err := lists.ReadFile(file)
	if err != nil {
		panic(err) // the files are built in
	}
	return Entries(string(data))
}

// Entries yields the label and the words of each line, such as "title: MR MRS".
// A line may have no label, and a label may have many lines. A # starts a comment.
func Entries(list string) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for line := range strings.Lines(list) {
			line, _, _ = strings.Cut(line, "#")
			label, rest, labelled := strings.Cut(line, ":")
			if !labelled {
				label, rest = "", line
			}
			if words := strings.Fields(rest); len(words) > 0 && !yield(label, words) {
				return
			}
		}
	}
}

// Labels gives the label of each word in a file.
type Labels struct {
	byWord map[string]string
	// lengths has a bit for the length of each word, by its first and last letter.
	// It spares most cells of a table the look-up.
	lengths [32][32]uint32
}

// ReadLabels reads one of this package's files.
func ReadLabels(file string) *Labels {
	l := &Labels{byWord: map[string]string{}}
	for label, words := range List(file) {
		for _, word := range words {
			l.byWord[word] = label
			l.lengths[word[0]%32][word[len(word)-1]%32] |= 1 << (len(word) % 32)
		}
	}
	return l
}

// Find returns the label of a word, and reports whether the word is listed.
func (l *Labels) Find(word []byte) (label string, listed bool) {
	if len(word) == 0 || l.lengths[word[0]%32][word[len(word)-1]%32]>>(len(word)%32)&1 == 0 {
		return "", false
	}
	label, listed = l.byWord[string(word)]
	return label, listed
}

// Has reports whether a word is listed.
func (l *Labels) Has(word []byte) bool {
	_, listed := l.Find(word)
	return listed
}
