package sealed

import (
	"bytes"
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/private/key"
)

// These tests play the linker, with both plaintexts and without the key. The key serves only to mark the guesses.
//
// The linker's whole view is each file's slots, and which of them share a tag. An attack scores each two slots, and
// succeeds as far as those of one record outscore those of two. That chance is the area under its ROC curve.

// seen is a slot of file A, with the truth about it.
type seen struct {
	slot []byte
	// If it shares a tag, these are its pair's agreement and the XOR of the two payloads.
	agreement  Agreement
	difference []byte
	// record and partner are what the linker must not learn.
	record, partner uint32
}

// play returns all the slots of file A that are no fillers, and those of them that share a tag with file B.
func play(t *testing.T, people int) (all, shared []*seen) {
	f := newForm(usual)
	first, second := invent.Pair(1, people, 0.5)
	a, b := f.seal(t, linesOf(first)...), f.seal(t, linesOf(second)...)
	ticketsA, ticketsB := NewLookupKey(f.key).Tickets(a.Sealing), NewLookupKey(f.key).Tickets(b.Sealing)
	byTag := map[uint64]*seen{}
	for _, slot := range slotsOf(a) {
		if record, _, ok := ticketsA.Open(slot[TagBytes:]); ok {
			byTag[Tag(slot)] = &seen{slot: slot, record: record}
			all = append(all, byTag[Tag(slot)])
		}
	}
	eachShared(t, a, b, func(x, y []byte) {
		s := byTag[Tag(x)]
		s.agreement = f.Agree(x[PayloadStart:], y[PayloadStart:])
		for i := PayloadStart; i < len(x); i++ {
			s.difference = append(s.difference, x[i]^y[i])
		}
		s.partner, _, _ = ticketsB.Open(y[TagBytes:])
		shared = append(shared, s)
	})
	return all, shared
}

// area returns how often a score ranks two slots that belong together above two that do not, with ties as halves,
// and the standard error of that under chance. Only slots of one stratum are compared.
func area[Stratum comparable](
	slots []*seen, stratum func(*seen) Stratum, together func(x, y *seen) bool, score func(x, y *seen) int,
) (area, standardError float64) {
	byRecord, byStratum := map[uint32][]*seen{}, map[Stratum][]*seen{}
	for _, s := range slots {
		byRecord[s.record], byStratum[stratum(s)] = append(byRecord[s.record], s), append(byStratum[stratum(s)], s)
	}
	var wins, trials float64
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(from []*seen, wanted func(*seen) bool) *seen {
		const tries = 100
		for range tries {
			if s := from[random.IntN(len(from))]; wanted(s) {
				return s
			}
		}
		return nil
	}
	// The trials are far fewer than the slots, and so nearly independent.
	for range len(slots) / 8 {
		x := slots[random.IntN(len(slots))]
		own := draw(byRecord[x.record], func(y *seen) bool { return y != x && together(x, y) })
		if own == nil {
			continue
		}
		if other := draw(byStratum[stratum(own)], func(y *seen) bool { return y.record != x.record }); other != nil {
			wins, trials = wins+float64(1+cmp.Compare(score(x, own), score(x, other)))/2, trials+1
		}
	}
	return wins / trials, 0.5 / math.Sqrt(trials)
}

func equalBits(x, y []byte) (n int) {
	for i := range x {
		n += 8 - bits.OnesCount8(x[i]^y[i])
	}
	return n
}

func equalBytes(x, y []byte) (n int) {
	for i := range x {
		if x[i] == y[i] {
			n++
		}
	}
	return n
}

func equalViews(x, y *seen) (n int) {
	for f := range x.agreement {
		n -= bits.OnesCount64(uint64(x.agreement[f] ^ y.agreement[f]))
	}
	return n
}

func TestLinkerCannotGroupSlotsIntoRecords(t *testing.T) {
	all, shared := play(t, 3000)
	anywhere, anyTwo := func(*seen) int { return 0 }, func(_, _ *seen) bool { return true }
	atChance := func(attack string, area, standardError float64) {
		if t.Logf("%s: %.3f ± %.3f", attack, area, standardError); !(math.Abs(area-0.5) < 5*standardError) {
			t.Fail()
		}
	}
	for attack, score := range map[string]func(x, y *seen) int{
		"like tags":     func(x, y *seen) int { return equalBits(x.slot[:TagBytes], y.slot[:TagBytes]) },
		"like tickets":  func(x, y *seen) int { return equalBits(x.slot[TagBytes:PayloadStart], y.slot[TagBytes:]) },
		"like payloads": func(x, y *seen) int { return equalBits(x.slot[PayloadStart:], y.slot[PayloadStart:]) },
		"equal bytes":   func(x, y *seen) int { return equalBytes(x.slot[TagBytes:], y.slot[TagBytes:]) },
	} {
		area, standardError := area(all, anywhere, anyTwo, score)
		atChance(attack, area, standardError)
	}
	// Beyond which views are equal, the payloads of a pair say nothing.
	byAgreement := func(s *seen) Agreement { return s.agreement }
	differences, standardError := area(shared, byAgreement, anyTwo, func(x, y *seen) int {
		return equalBytes(x.difference, y.difference)
	})
	atChance("equal differences, among equal patterns", differences, standardError)

	if !slices.IsSortedFunc(all, func(x, y *seen) int { return bytes.Compare(x.slot, y.slot) }) {
		t.Error("the order of the slots says more than their tags")
	}
}

// This is what the linker can still do. The bounds keep the manual's figures true.
func TestWhatPatternsOfAgreementGiveAway(t *testing.T) {
	_, shared := play(t, 5000)
	anywhere := func(*seen) int { return 0 }
	samePair, _ := area(shared, anywhere, func(x, y *seen) bool { return x.partner == y.partner }, equalViews)
	t.Logf("like patterns, for two slots of one pair: %.3f", samePair)

	// The graph needs two different pairs of one record. Each pair guesses at the other pair whose pattern is nearest.
	var pairs []*seen
	pairsOf, listed := map[Agreement]int{}, map[[2]uint32]bool{}
	for _, s := range shared {
		if pair := [2]uint32{s.record, s.partner}; !listed[pair] {
			listed[pair], pairs = true, append(pairs, s)
			pairsOf[s.agreement]++
		}
	}
	alone, right, guesses := 0, 0, pairs[:2000]
	for _, x := range guesses {
		if pairsOf[x.agreement] == 1 {
			alone++
		}
		best, bestScore := x, math.MinInt
		for _, y := range pairs {
			if score := equalViews(x, y); y != x && score > bestScore {
				best, bestScore = y, score
			}
		}
		if best.record == x.record {
			right++
		}
	}
	t.Logf("of %d pairs, %d have a pattern of their own, and %d find another pair of their record",
		len(guesses), alone, right)
	if right > len(guesses)/100 || alone > len(guesses)/2 {
		t.Fail()
	}
}

func TestTwinsAgreeAlikeUnderEveryKey(t *testing.T) {
	const keys = 20
	f, twin := newForm(usual), "Renata"+helena[len("Helena"):]
	vector := make(compare.Vector, len(Features(f.Fields)))
	for range keys {
		f.key = key.New()
		tags, alike := 0, 0
		eachShared(t, f.seal(t, helena), f.seal(t, twin), func(x, y []byte) {
			a := f.Agree(x[PayloadStart:], y[PayloadStart:])
			if f.Levels(vector, &a); vector[compare.GivenName].Level.Agrees() {
				alike++
			}
			tags++
		})
		if tags == 0 || alike > 1 {
			t.Errorf("the given names agree under %d tags of %d", alike, tags)
		}
	}
}
