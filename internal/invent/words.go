package invent

import (
	"math/rand/v2"
	"strings"
)

var (
	onsets = strings.Fields("b br c ch d dr f fl g gr j k l m n p pr qu r s st t tr v z")
	vowels = strings.Fields("a a e e i o o u ai ei")
	codas  = []string{"", "", "", "", "l", "n", "r", "s"}

	femaleEndings  = strings.Fields("na la cia ra lda tte")
	maleEndings    = strings.Fields("no ldo son mar vio rt")
	surnameEndings = strings.Fields("res ra do ma tes lho nez rd ski")
	townEndings    = strings.Fields("polis burg ville tuba ford")
)

// vocabulary draws words with Zipf frequencies.
type vocabulary struct {
	words []string
	rank  *rand.Zipf
}

func newVocabulary(random *rand.Rand, size int, endings []string) vocabulary {
	v := vocabulary{rank: rand.NewZipf(random, 1.15, 4, uint64(size-1))}
	for seen := map[string]bool{}; len(v.words) < size; {
		word := ""
		for range 1 + random.IntN(2) {
			word += pick(random, onsets) + pick(random, vowels) + pick(random, codas)
		}
		if word = strings.ToUpper(word + pick(random, endings)); !seen[word] {
			seen[word] = true
			v.words = append(v.words, word)
		}
	}
	return v
}

func (v vocabulary) draw() string { return v.words[v.rank.Uint64()] }

func pick(random *rand.Rand, choices []string) string { return choices[random.IntN(len(choices))] }
