package sealed

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"hash"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/bloomlink/bloomlink/internal/private/key"
	"github.com/bloomlink/bloomlink/internal/record/clean"
)

// purpose begins the label of every key derived for this format.
const purpose = "bloomlink sealed 1 "

// newCipher returns AES-256 under the key that is derived for one use.
func newCipher(k key.Key, use string) cipher.Block {
	block, _ := aes.NewCipher(k.Derive(purpose + use)) // 32 bytes are a valid key
	return block
}

// fillKeyStream overwrites stream with the key stream of CTR mode.
func fillKeyStream(stream []byte, block cipher.Block, counter []byte) {
	clear(stream)
	cipher.NewCTR(block, counter).XORKeyStream(stream, stream)
}

// sealer makes records. It serves one goroutine.
type sealer struct {
	*coder
	*anchorReader
	// Both are keyed once: the HMAC keeps its padded key across Reset, and the cipher its key schedule.
	tagMAC       hash.Hash
	streamCipher cipher.Block
	private      *rand.ChaCha8
	filters      filters

	// These have an entry for each usable anchor.
	numbers  []int
	sums     [maxAnchors][sha256.Size]byte
	permuted [maxAnchors]uint64
	payloads [maxAnchors]payload
	streams  []byte

	// streamBytes is the length of one anchor's key stream: its mask, then the switches of its permutations.
	streamBytes int

	// slots are in the order of the anchors.
	slots []byte
}

func newSealer(l *Layout, k key.Key, grams []*gramTable) *sealer {
	sounds := new(sounds)
	s := &sealer{
		coder:        newCoder(l, k, grams, sounds),
		anchorReader: newAnchorReader(l, sounds),
		tagMAC:       hmac.New(sha256.New, k.Derive(purpose+"tags")),
		streamCipher: newCipher(k, "streams"),
		private:      newPrivateRandom(),
		slots:        make([]byte, l.Slots*l.SlotBytes),
	}
	s.streamBytes = l.SlotBytes - TagBytes
	for _, part := range l.Parts {
		s.streamBytes += 8 * stages(part.Width)
	}
	s.streams = make([]byte, maxAnchors*s.streamBytes)
	return s
}

// seal appends a person's slots, in the order of their tags. The anchors that are not in usable become fillers.
func (s *sealer) seal(out []byte, record clean.Record, usable uint16) []byte {
	s.take(record)
	s.code(&s.filters, record)
	s.numbers = s.numbers[:0]
	for number := range s.Slots {
		if usable>>number&1 != 0 {
			s.numbers = append(s.numbers, number)
		} else {
			s.private.Read(s.slot(number))
		}
	}
	for i, number := range s.numbers {
		s.tagMAC.Reset()
		s.tagMAC.Write(s.anchor(number))
		sum := s.tagMAC.Sum(s.sums[i][:0])
		// The stream's counter starts from bits of the HMAC that the tag does not show.
		fillKeyStream(s.streams[i*s.streamBytes:][:s.streamBytes], s.streamCipher, sum[aes.BlockSize:])
	}
	s.pack(s.payloads[:len(s.numbers)])
	for i, number := range s.numbers {
		slot := s.slot(number)
		*(*[TagBytes]byte)(slot) = [TagBytes]byte(s.sums[i][:])
		subtle.XORBytes(slot[TagBytes:], s.payloads[i][:len(slot)-TagBytes], s.streams[i*s.streamBytes:])
	}
	return s.appendSorted(out)
}

func (s *sealer) slot(number int) []byte { return s.slots[number*s.SlotBytes:][:s.SlotBytes] }

// pack fills the payloads with the permuted filters. They are masked afterwards.
func (s *sealer) pack(payloads []payload) {
	switches := s.SlotBytes - TagBytes
	for i := range payloads {
		clear(payloads[i][:switches])
	}
	for p := range s.Parts {
		offset, width := s.Parts[p].Offset, s.Parts[p].Width
		if s.filters.missing>>p&1 == 0 {
			permuteAll(&s.permuted, s.filters.bits[p], width, s.streams[switches:], s.streamBytes)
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

// appendSorted places each slot by counting the tags below it, since a sort's
// branches on random tags cannot be predicted.
func (s *sealer) appendSorted(out []byte) []byte {
	var tags [maxAnchors]struct{ high, low uint64 }
	for i := range s.Slots {
		slot := s.slot(i)
		tags[i].high = binary.BigEndian.Uint64(slot)
		tags[i].low = uint64(binary.BigEndian.Uint16(slot[8:]))<<8 | uint64(i) // i breaks ties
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
