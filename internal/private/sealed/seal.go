package sealed

import (
	"crypto/aes"
	"crypto/subtle"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/bloomlink/bloomlink/internal/private/key"
	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// purpose begins the label of every key derived for this format.
const purpose = "bloomlink sealed 1 "

// sealer makes records. It serves one goroutine.
//
// Each step is done for all of a person's anchors before the next, so that the processor overlaps them.
type sealer struct {
	*coder
	*anchorReader
	tags    macFunc
	stream  streamFunc
	private *rand.ChaCha8
	filters filters

	// These have an entry for each usable anchor.
	numbers  []int
	messages [][]byte
	sums     [maxAnchors]digest
	permuted [maxAnchors]uint64
	payloads [maxAnchors]payload
	streams  []byte

	// A stream has streamBytes, and starts stride bytes after the one before.
	streamBytes, stride int

	// slots are in the order of the anchors.
	slots []byte
}

func newSealer(l *Layout, k key.Key, grams []*gramTable) *sealer {
	sounds := new(sounds)
	s := &sealer{
		coder: newCoder(l, k, grams, sounds), anchorReader: newAnchorReader(l, sounds), private: newPrivateRandom(),
		tags: newMAC(k.Derive(purpose + "tags")), stream: newStream(k.Derive(purpose + "streams")), slots: make([]byte, l.Slots*l.SlotBytes),
	}
	s.streamBytes = l.SlotBytes - TagBytes
	for _, part := range l.Parts {
		s.streamBytes += 8 * stages(part.Width)
	}
	const cacheLine = 64
	s.stride = (s.streamBytes + streamSlack + cacheLine - 1) / cacheLine * cacheLine
	s.streams = make([]byte, maxAnchors*s.stride)
	return s
}

// seal appends a person's slots, in the order of their tags. The anchors that are not in usable become fillers.
func (s *sealer) seal(out []byte, record clean.Record, usable uint16) []byte {
	s.take(record)
	s.code(&s.filters, record)
	s.numbers, s.messages = s.numbers[:0], s.messages[:0]
	for number := range s.Slots {
		if usable>>number&1 != 0 {
			s.numbers, s.messages = append(s.numbers, number), append(s.messages, s.anchor(number))
		} else {
			s.private.Read(s.slot(number))
		}
	}
	s.tags(&s.sums, s.messages)
	for i := range s.numbers {
		// The stream's counter starts from bits of the HMAC that the tag does not show.
		s.stream(s.streams[i*s.stride:][:s.streamBytes], (*[aes.BlockSize]byte)(s.sums[i][16:]))
	}
	s.pack(s.payloads[:len(s.numbers)])
	for i, number := range s.numbers {
		slot := s.slot(number)
		*(*[TagBytes]byte)(slot) = [TagBytes]byte(s.sums[i][:])
		subtle.XORBytes(slot[TagBytes:], s.payloads[i][:len(slot)-TagBytes], s.streams[i*s.stride:])
	}
	return s.appendSorted(out)
}

func (s *sealer) slot(number int) []byte { return s.slots[number*s.SlotBytes:][:s.SlotBytes] }

// pack makes the payloads, short of their masks.
func (s *sealer) pack(payloads []payload) {
	switches := s.SlotBytes - TagBytes
	for i := range payloads {
		clear(payloads[i][:switches])
	}
	for p := range s.Parts {
		offset, width := s.Parts[p].Offset, s.Parts[p].Width
		if s.filters.missing>>p&1 == 0 {
			permuteAll(&s.permuted, s.filters.bits[p], width, s.streams[switches:], s.stride)
			for i := range payloads {
				payloads[i].set(offset, s.permuted[i])
			}
		} else {
			for i := range payloads {
				payloads[i].set(offset, s.private.Uint64()>>(64-width))
				payloads[i].set(offset+width, 1+s.private.Uint64()%(1<<checkBits-1))
			}
		}
		switches += 8 * stages(width)
	}
}

// appendSorted places each slot by counting the tags below it, since a sort's branches on random tags cannot be predicted.
func (s *sealer) appendSorted(out []byte) []byte {
	var tags [maxAnchors]struct{ high, low uint64 }
	for i := range s.Slots {
		slot := s.slot(i)
		tags[i].high, tags[i].low = binary.BigEndian.Uint64(slot), uint64(binary.BigEndian.Uint16(slot[8:]))<<8|uint64(i)
	}
	out = slices.Grow(out, len(s.slots))
	sorted := out[len(out):][:len(s.slots)]
	for i, tag := range tags[:s.Slots] {
		place := 0
		for _, other := range tags[:s.Slots] {
			_, below := bits.Sub64(other.low, tag.low, 0)
			_, below = bits.Sub64(other.high, tag.high, below)
			place += int(below)
		}
		copy(sorted[place*s.SlotBytes:], s.slot(i))
	}
	return out[:len(out)+len(sorted)]
}
