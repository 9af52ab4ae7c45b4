package audit

import (
	"bytes"
	"cmp"
	"compress/flate"
	"crypto/subtle"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// sampledPiles is how many piles the sample takes, spread evenly over the file.
const sampledPiles = 16

// sealedAudit tests that a file looks like random bytes, apart from the order of its tags.
type sealedAudit struct {
	Report
	*sealed.File
	pool parallel.Pool
	// sample holds slots without their tags.
	sample [][]byte
}

// Sealed audits a sealed file, given the plan that its source makes.
func Sealed(
	pool parallel.Pool, path string, plan *sealed.Plan, step func(name, unit string, total int) func(int),
) (*Report, error) {
	f, err := sealed.Open(path)
	if err != nil {
		return nil, damaged(path, err)
	}
	defer f.Close()
	a := &sealedAudit{File: f, pool: pool}
	if err := a.checkAll(step("auditing", "rows", f.Records)); err != nil {
		return nil, cmp.Or(pool.Context.Err(), damaged(path, err))
	}
	a.checkBias()
	a.checkPieces()
	a.checkCompression()
	a.checkSource(plan)
	a.note("header shows", "the number of records, %s\nthe key's fingerprint, %s\nthe fields %s\n"+
		"a random id, and nothing else", count(a.Records), a.Key, sealed.DescribeFields(a.Fields))
	a.note("anchors", "%s", strings.Join(f.Layout.Anchors(), "\n"))
	a.noteExposure()
	a.Conclusion = "The encoder worked as specified. That does not make the file anonymous: " +
		"read above who can learn what.\n" +
		"The construction has had no outside review. Treat the file as personal data, for the linker alone."
	if a.Failed() {
		a.Conclusion = "Do not send this file."
	}
	return &a.Report, nil
}

// damaged replaces the remedy of a reader's error, which is meant for the linker.
func damaged(path string, err error) error {
	return fmt.Errorf("%s: %w; do not send it, and encode it again", path, cmp.Or(errors.Unwrap(err), err))
}

// checkAll makes the checks that take in every slot, and draws the sample for the others.
func (a *sealedAudit) checkAll(advance func(int)) error {
	piles, width := a.Piles(), 8*(a.Layout.SlotBytes-sealed.TagBytes)
	room, stride := hoeffdingBound(width, a.Slots()), max(piles/sampledPiles, 1)
	samples, faults := make([][][]byte, piles/stride), make([]error, piles)
	buffers := make([][]byte, a.pool.Workers)
	var disordered, repeated, patterned atomic.Int64
	err := a.pool.Each(piles, func(worker, pile int) {
		slots, err := a.ReadPile(buffers[worker], pile)
		buffers[worker], faults[pile] = slots, err
		misplaced, again := a.CheckOrder(slots, pile)
		disordered.Add(int64(misplaced))
		repeated.Add(int64(again))
		for slot := range slices.Chunk(slots, a.Layout.SlotBytes) {
			if unbalanced(hammingWeight(slot[sealed.TagBytes:]), width, room) {
				patterned.Add(1)
			}
			if pile%stride == 0 {
				samples[pile/stride] = append(samples[pile/stride], slices.Clone(slot[sealed.TagBytes:]))
			}
		}
		advance(a.Records*(pile+1)/piles - a.Records*pile/piles)
	})
	_, probing := a.ReadProbes()
	if err := cmp.Or(err, cmp.Or(faults...), probing); err != nil {
		return err
	}
	a.sample = slices.Concat(samples...)
	a.note("format", "version 2: %s slots of %d bytes, %d for each record; the checksums match",
		count(a.Slots()), a.Layout.SlotBytes, sealed.SlotsPerRecord(a.Records))
	a.checkRepeats("tags", int(repeated.Load()), a.Slots(), sealed.TagBytes)
	a.check("slot order", disordered.Load() == 0, "by tag, which hides whose each slot is",
		"%s slots are out of the order of their tags, which may show whose they are", count(int(disordered.Load())))
	a.check("payloads", patterned.Load() == 0, "each has about as many ones as zeros",
		"%s are mostly zeros or mostly ones, as in a patterned filler", count(int(patterned.Load())))
	return nil
}

func (a *sealedAudit) checkRepeats(topic string, repeats, among, size int) {
	holds := "none repeats"
	if repeats > 0 {
		holds = count(repeats) + " repeat, as chance allows among so many"
	}
	a.check(topic, repeats <= allowedRepeats(among, 8*size), holds, "%s of %s repeat an earlier one",
		count(repeats), count(among))
}

// checkBias also looks at the XOR of neighbours, in which anything that they share cancels.
func (a *sealedAudit) checkBias() {
	var slots, neighbours tally
	xor := make([]byte, a.Layout.SlotBytes-sealed.TagBytes)
	for i, slot := range a.sample {
		slots.add(slot)
		if i > 0 {
			subtle.XORBytes(xor, slot, a.sample[i-1])
			neighbours.add(xor)
		}
	}
	a.check("bias", slots.biased() == 0,
		"none found in any bit of tickets or payloads, in "+count(len(a.sample))+" slots",
		"%d bits of the tickets and payloads are set too often or too seldom", slots.biased())
	a.check("neighbours", neighbours.biased() == 0, "no likeness found between slots that lie together",
		"slots that lie together go together in %d bits", neighbours.biased())
}

// checkPieces finds tickets and payloads that repeat even in part, as those of one record would without fresh keys.
func (a *sealedAudit) checkPieces() {
	const size = 8
	each := (a.Layout.SlotBytes - sealed.TagBytes) / size
	pieces := newValues(a.pool.Space, len(a.sample)*each)
	for i := range pieces.rest {
		pieces.set(i, a.sample[i/each][i%each*size:][:size])
	}
	a.checkRepeats("pieces", pieces.repeats(), len(pieces.rest), size)
}

func (a *sealedAudit) checkCompression() {
	const mostSlots = 30_000
	plain, packed := slices.Concat(a.sample[:min(len(a.sample), mostSlots)]...), new(bytes.Buffer)
	w, _ := flate.NewWriter(packed, flate.DefaultCompression) // the level is valid, and a buffer takes every write
	w.Write(plain)
	w.Close()
	// A random string shrinks by k bits or more with a probability under 2/2^k.
	spare := math.Log2(2/falseAlarm) / 8
	a.check("compression", float64(len(plain)-packed.Len()) <= spare, "the slots do not compress",
		"the slots compress to %s of their size, so they hold a pattern", percent(packed.Len(), len(plain)))
}

func (a *sealedAudit) checkSource(plan *sealed.Plan) {
	fits := slices.Equal(a.Fields, plan.Fields) && a.Records == plan.People
	a.check("source", fits, "has the same fields and the same number of people",
		"it makes %s records with the fields %s, which the header does not list;\n"+
			"give the --source and --config that encode was given",
		count(plan.People), sealed.DescribeFields(plan.Fields))
	if !fits {
		return
	}
	var bands [4]int
	for person := range plan.People {
		bands[min((plan.Anchored(person)+1)/2, len(bands)-1)]++
	}
	a.note("anchors left", "none: %s records, which cannot link\n"+
		"1 or 2: %s, which a small error may keep from linking\n3 or 4: %s\n5 or more: %s",
		share(bands[0], a.Records), share(bands[1], a.Records), share(bands[2], a.Records), share(bands[3], a.Records))
}
