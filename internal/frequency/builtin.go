package frequency

import (
	"sync"

	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// A file of ten rows cannot show that SMITH is common. So a word that too few people
// share for a Table to hold it takes its frequency from published counts, by a weight
// that fades as the file grows.

// builtInPeople is how many people the published counts stand for, beside the real ones.
const builtInPeople = 500

// mostBuiltIn is the most people for whom the counts are used. Among more, a common word is in the Table.
const mostBuiltIn = 10 * builtInPeople

// BuiltIn says how far a Table of words relies on published counts.
type BuiltIn struct {
	Place  Place   `json:"Place"`
	Weight float32 `json:"Weight"`
}

var builtInShares = sync.OnceValue(func() (byPlace [places]map[uint64]float32) {
	given, surnames := names.GivenShares(), names.SurnameShares()
	byPlace[Given], byPlace[Middle], byPlace[Surname] = byWord(given), byWord(given, surnames), byWord(surnames)
	return byPlace
})

func byWord(lists ...map[string]float64) map[uint64]float32 {
	chances := map[uint64]float32{}
	for _, shares := range lists {
		for name, share := range shares {
			word := uint64(clean.NewWord(name))
			chances[word] = max(chances[word], float32(share))
		}
	}
	return chances
}

func newBuiltIn(place Place, files []fieldTally) BuiltIn {
	people := 0
	for _, file := range files {
		people += max(file.words[Given].total, file.words[Surname].total)
	}
	if people > mostBuiltIn {
		return BuiltIn{}
	}
	return BuiltIn{place, builtInPeople / float32(builtInPeople+people)}
}

func (b BuiltIn) valid() bool { return b.Place < places && b.Weight >= 0 && b.Weight <= 1 }

// raise returns the frequency of a word that the file alone would give as rare.
func (b BuiltIn) raise(rare float32, word uint64) float32 {
	return max(rare, b.Weight*builtInShares()[b.Place][word])
}
