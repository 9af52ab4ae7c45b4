package audit

import (
	"bytes"
	"cmp"
	"compress/flate"
	"crypto/subtle"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// The sample is runs of neighbouring records, spread evenly over the file.
const sampleRuns, runLength = 256, 64

// sealedAudit tests that a file looks like random bytes, apart from the order of its tags.
type sealedAudit struct {
	Report
	*sealed.File
	pool   parallel.Pool
	sample [][]byte
}

// Sealed audits a sealed file, given the layout and the people that its source makes.
func Sealed(
	pool parallel.Pool, path string, layout *sealed.Layout, people sealed.People,
	step func(name, unit string, total int) func(int),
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
	a.checkMasks()
	a.checkPieces()
	a.checkCompression()
	if err := a.checkSource(layout, people); err != nil {
		return nil, err
	}
	a.listHeader()
	a.Conclusion = "No check failed. The checks find a broken encoder; " +
		"they do not prove that nobody can be identified.\n" +
		"The records are pseudonymous, and whoever has them and the key can recover identities. " +
		"They are for the linker alone."
	if a.Failed() {
		a.Conclusion = "Do not send this file."
	}
	return &a.Report, nil
}

// damaged replaces the remedy of a reader's error, which is meant for the linker.
func damaged(path string, err error) error {
	return fmt.Errorf("%s: %w; do not send it, and encode it again", path, cmp.Or(errors.Unwrap(err), err))
}

func (a *sealedAudit) payload(record []byte, slot int) []byte {
	return a.Layout.Slot(record, slot)[sealed.TagBytes:]
}

func (a *sealedAudit) payloadBytes() int { return a.Layout.SlotBytes - sealed.TagBytes }

// checkAll makes the checks that take in every record, and draws the sample for the others.
func (a *sealedAudit) checkAll(advance func(int)) error {
	slots, width := a.Records*a.Layout.Slots, 8*a.payloadBytes()
	tokens, tags := newValues(a.pool.Space, a.Records), newValues(a.pool.Space, slots)
	room, stride := hoeffdingBound(width, slots), max(a.Records/sampleRuns, runLength)
	a.sample = make([][]byte, parallel.Pieces(a.Records, stride)*runLength)
	var disordered, patterned atomic.Int64
	err := a.Scan(a.pool, func(_, number int, record []byte) {
		tokens.set(number, record[:sealed.TokenBytes])
		var previous []byte
		for slot := range a.Layout.Slots {
			tag := a.Layout.Slot(record, slot)[:sealed.TagBytes]
			tags.set(number*a.Layout.Slots+slot, tag)
			if bytes.Compare(previous, tag) > 0 {
				disordered.Add(1)
			}
			previous = tag
			if unbalanced(hammingWeight(a.payload(record, slot)), width, room) {
				patterned.Add(1)
			}
		}
		if number%stride < runLength {
			a.sample[number/stride*runLength+number%stride] = slices.Clone(record)
		}
		if number%stride == 0 {
			advance(min(stride, a.Records-number))
		}
	})
	if err != nil {
		return err
	}
	a.sample = slices.DeleteFunc(a.sample, func(record []byte) bool { return record == nil })
	a.note("format", "%s records of %d bytes, each with %d slots; the checksums match",
		count(a.Records), a.Layout.RecordBytes, a.Layout.Slots)
	a.checkRepeats("tokens", tokens, sealed.TokenBytes)
	a.checkRepeats("tags", tags, sealed.TagBytes)
	a.check("slot order", disordered.Load() == 0, "by tag, which hides what each slot stands for",
		"%s slots are out of the order of their tags, which may show what they stand for",
		count(int(disordered.Load())))
	a.check("payloads", patterned.Load() == 0, "each has about as many ones as zeros",
		"%s are mostly zeros or mostly ones, as without a mask or in a patterned filler", count(int(patterned.Load())))
	return nil
}

func (a *sealedAudit) checkRepeats(topic string, v *values, size int) {
	n, holds := v.repeats(), "none repeats"
	if n > 0 {
		holds = count(n) + " repeat, as chance allows among so many"
	}
	a.check(topic, n <= allowedRepeats(len(v.rest), 8*size), holds, "%s of %s repeat an earlier one",
		count(n), count(len(v.rest)))
}

func (a *sealedAudit) checkBias() {
	var tokens, slots tally
	for _, record := range a.sample {
		tokens.add(record[:sealed.TokenBytes])
		for slot := range a.Layout.Slots {
			slots.add(a.Layout.Slot(record, slot))
		}
	}
	inTokens, inSlots := tokens.biased(), slots.biased()
	a.check("bias", inTokens+inSlots == 0,
		"none found in any bit of tokens, tags, filters or check bits, in "+count(len(a.sample))+" records",
		"%d bits of the tokens and %d of the tags, filters and check bits are set too often or too seldom",
		inTokens, inSlots)
}

// checkMasks looks at the XOR of two payloads, in which a mask that they share cancels.
func (a *sealedAudit) checkMasks() {
	var within, across tally
	slots, xor, alike := a.Layout.Slots, make([]byte, a.payloadBytes()), 0
	room := hoeffdingBound(8*len(xor), len(a.sample)*slots*(slots-1)/2)
	for r, record := range a.sample {
		for slot := range slots {
			for other := range slot {
				subtle.XORBytes(xor, a.payload(record, slot), a.payload(record, other))
				if unbalanced(hammingWeight(xor), 8*len(xor), room) {
					alike++
				}
				// The XORs along a chain are independent, as the bound requires.
				if other == slot-1 {
					within.add(xor)
				}
			}
			if r > 0 {
				subtle.XORBytes(xor, a.payload(record, slot), a.payload(a.sample[r-1], slot))
				across.add(xor)
			}
		}
	}
	const holds, cause = "no likeness found between payloads", ", as with a reused mask or patterned fillers"
	a.check("within records", within.biased()+alike == 0, holds,
		"payloads go together in %d bits, and %s pairs are alike"+cause, within.biased(), count(alike))
	a.check("across records", across.biased() == 0, holds, "payloads go together in %d bits"+cause, across.biased())
}

// checkPieces finds payloads that repeat even in part, as they would if they held a counter.
func (a *sealedAudit) checkPieces() {
	size := min(8, a.payloadBytes())
	each := a.payloadBytes() / size
	pieces := newValues(a.pool.Space, len(a.sample)*a.Layout.Slots*each)
	for i := range pieces.rest {
		slot := i / each
		pieces.set(i, a.payload(a.sample[slot/a.Layout.Slots], slot%a.Layout.Slots)[i%each*size:][:size])
	}
	a.checkRepeats("payload pieces", pieces, size)
}

func (a *sealedAudit) checkCompression() {
	const mostRecords = 2000
	records := a.sample[:min(len(a.sample), mostRecords)]
	plain, packed := slices.Concat(records...), new(bytes.Buffer)
	w, _ := flate.NewWriter(packed, flate.DefaultCompression) // the level is valid, and a buffer takes every write
	w.Write(plain)
	w.Close()
	// Sorting the slots lowers a record's entropy by log(slots!).
	// Beyond that, a random string shrinks by k bits or more with a probability under 2/2^k.
	sorting, _ := math.Lgamma(float64(a.Layout.Slots + 1))
	spare := (float64(len(records))*sorting + math.Log(2/falseAlarm)) / math.Ln2 / 8
	a.check("compression", float64(len(plain)-packed.Len()) <= spare, "the records do not compress",
		"the records compress to %s of their size, so they hold a pattern", percent(packed.Len(), len(plain)))
}

func (a *sealedAudit) checkSource(layout *sealed.Layout, people sealed.People) error {
	fits := slices.Equal(a.Fields, layout.Fields) && a.Records == people.Count
	a.check("source", fits, "has the same fields and the same number of people",
		"it makes %s records with the fields %s, which the header does not list;\n"+
			"give the --source and --config that encode was given",
		count(people.Count), sealed.DescribeFields(layout.Fields))
	if !fits {
		return nil
	}
	usable, err := sealed.UsableAnchors(a.pool, layout, people)
	var bands [4]int
	for _, anchors := range usable {
		bands[min((bits.OnesCount16(anchors)+1)/2, len(bands)-1)]++
	}
	a.note("anchors left", "none: %s records, which cannot link\n"+
		"1 or 2: %s, which a small error may keep from linking\n3 or 4: %s\n5 or more: %s",
		share(bands[0], a.Records), share(bands[1], a.Records), share(bands[2], a.Records), share(bands[3], a.Records))
	return err
}

func (a *sealedAudit) listHeader() {
	a.note("header shows", "the number of records, %s\nthe key's fingerprint, %s\nthe fields %s\n"+
		"how far apart random pairs of your people lie in each field, as coarse counts\n"+
		"what the anchors are made of:\n  %s",
		count(a.Records), a.Key, sealed.DescribeFields(a.Fields), strings.Join(a.Anchors, "\n  "))
}
