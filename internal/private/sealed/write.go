package sealed

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/hex"
	"io"
	"math/bits"
	mathrand "math/rand/v2"
	"slices"

	"github.com/bloomlink/bloomlink/internal/private/key"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Token names a sealed record. It is random.
type Token [TokenBytes]byte

var tokenText = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567")

// AppendTo appends the token as results and lookup files spell it.
func (t Token) AppendTo(text []byte) []byte { return tokenText.AppendEncode(text, t[:]) }

// newPrivateRandom returns a cryptographically strong generator that nobody else can reproduce, not even with the key.
func newPrivateRandom() *mathrand.ChaCha8 {
	var seed [32]byte
	rand.Read(seed[:])
	return mathrand.NewChaCha8(seed)
}

// People is the people of a file, one record each.
type People struct {
	Count int
	// Record may use the worker's own memory, until its next call.
	Record func(worker, person int) clean.Record
	// Prefetch, if set, is told whose records are wanted next.
	Prefetch func(persons []uint32)
}

// Outcome has, for each person who was sealed, the token for the lookup file and the anchors that were used.
type Outcome struct {
	Tokens []Token
	// Anchors has a bit for each anchor that a person has and shares with nobody.
	Anchors []uint16
}

// stint is how many records a worker takes at a time.
const stint = 1024

// Write seals people, in a random order.
func Write(pool parallel.Pool, w io.Writer, l *Layout, k key.Key, people People, advance func(int)) (*Outcome, error) {
	grams := newGramTables(l, k)
	sealer := parallel.PerWorker(pool, func() *sealer { return newSealer(l, k, grams) })
	usable, err := UsableAnchors(pool, l, people)
	if err != nil {
		return nil, err
	}
	outcome, private := &Outcome{memory.Make[Token](pool.Space, people.Count), usable}, newPrivateRandom()
	private.Read(memory.Bytes(outcome.Tokens))
	shuffled := memory.Make[uint32](pool.Space, people.Count)
	for i := range shuffled {
		shuffled[i] = uint32(i)
	}
	mathrand.New(private).Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })

	header := Header{Fields: l.Fields, Anchors: l.Anchors(), Key: Fingerprint(k), Records: people.Count}
	header.Distances = sealer(0).randomDistances(people, shuffled)
	if _, err := w.Write(header.encode()); err != nil {
		return nil, err
	}
	var checksum Checksum
	err = pool.InOrder(people.Count, stint, func(worker int, out []byte, lo, hi int) []byte {
		// In a random order every read misses the cache, so a few people are prefetched together.
		const together = 32
		for persons := range slices.Chunk(shuffled[lo:hi], together) {
			if people.Prefetch != nil {
				people.Prefetch(persons)
			}
			for _, person := range persons {
				memory.Prefetch(&outcome.Tokens[person])
				memory.Prefetch(&usable[person])
			}
			for _, person := range persons {
				out = append(out, outcome.Tokens[person][:]...)
				out = sealer(worker).seal(out, people.Record(worker, int(person)), usable[person])
			}
		}
		advance(hi - lo)
		return out
	}, func(out []byte) error {
		checksum.add(out)
		_, err := w.Write(out)
		return err
	})
	if err == nil {
		_, err = w.Write(le.AppendUint32(nil, checksum.Sum))
	}
	return outcome, err
}

// Fingerprint tells keys apart without giving them away.
func Fingerprint(k key.Key) string { return hex.EncodeToString(k.Derive(purpose + "fingerprint")[:8]) }

// leastCount is the smallest count that a header shows.
const leastCount = 10

// randomDistances counts, for each part, how many pairs of different people fall in each band of distance.
func (s *sealer) randomDistances(people People, shuffled []uint32) [][bands]int {
	sample := make([]filters, min(people.Count, 2000))
	for i := range sample {
		s.code(&sample[i], people.Record(0, int(shuffled[i])))
	}
	counts := make([][bands]int, len(s.Parts))
	// Among fewer people, the counts would describe individuals.
	const leastPeople = 100
	for p := range counts {
		var present []uint64
		for i := range sample {
			if sample[i].missing>>p&1 == 0 {
				present = append(present, sample[i].bits[p])
			}
		}
		if len(present) < leastPeople {
			continue
		}
		var byDistance [65]int
		for i, x := range present {
			for _, y := range present[:i] {
				byDistance[bits.OnesCount64(x^y)]++
			}
		}
		for distance, count := range byDistance {
			counts[p][s.Parts[p].band(distance)] += count
		}
		for band, count := range counts[p] {
			if count < leastCount {
				counts[p][band] = 0
			}
		}
	}
	return counts
}
