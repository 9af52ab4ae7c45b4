package sealed

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"hash"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/bloomlink/bloomlink/internal/clean"
	"github.com/bloomlink/bloomlink/internal/private/key"
)

// purpose begins the label of every key derived for this format.
const purpose = "bloomlink sealed 1 "

// sealer makes records. It serves one goroutine.
type sealer struct {
	*coder
	*anchorReader
	tags    hash.Hash
	streams cipher.Block
	private *rand.ChaCha8

	filters   filters
	sum, draw []byte
	slots     []byte
	order     []int
}

func newSealer(l *Layout, k key.Key, grams []*gramTable) *sealer {
	streams, _ := aes.NewCipher(k.Derive(purpose + "streams")) // 32 bytes are a valid key
	s := &sealer{
		coder: newCoder(l, k, grams), anchorReader: newAnchorReader(l), tags: hmac.New(sha256.New, k.Derive(purpose+"tags")),
		streams: streams, private: newPrivateRandom(), slots: make([]byte, l.Slots*l.SlotBytes+9),
	}
	words := 0
	for _, part := range l.Parts {
		words += stages(part.Width)
	}
	s.draw = make([]byte, l.SlotBytes-TagBytes+8*words)
	return s
}

// seal appends a person's slots, in the order of their tags. The anchors that are not in usable become fillers.
func (s *sealer) seal(out []byte, record clean.Record, usable uint16) []byte {
	s.take(record)
	s.code(&s.filters, record)
	s.order = s.order[:0]
	for number := range s.Slots {
		slot := s.slots[number*s.SlotBytes:]
		if s.order = append(s.order, number*s.SlotBytes); usable>>number&1 != 0 {
			s.fill(slot, s.anchor(number))
		} else {
			s.private.Read(slot[:s.SlotBytes])
		}
	}
	slices.SortFunc(s.order, func(x, y int) int { return bytes.Compare(s.slots[x:x+TagBytes], s.slots[y:y+TagBytes]) })
	for _, at := range s.order {
		out = append(out, s.slots[at:at+s.SlotBytes]...)
	}
	return out
}

func (s *sealer) fill(slot, anchor []byte) {
	s.tags.Reset()
	s.tags.Write(anchor)
	s.sum = s.tags.Sum(s.sum[:0])
	copy(slot, s.sum[:TagBytes])
	// The stream's counter starts from bits of the HMAC that the tag does not show.
	clear(s.draw)
	cipher.NewCTR(s.streams, s.sum[16:]).XORKeyStream(s.draw, s.draw)
	payload := slot[TagBytes:]
	switches := s.draw[copy(payload[:s.SlotBytes-TagBytes], s.draw):]
	for p := range s.Parts {
		part := &s.Parts[p]
		filter := permute(s.filters.bits[p], part.Width, switches)
		if s.filters.missing>>p&1 != 0 {
			filter = s.private.Uint64() >> (64 - part.Width)
			flipBits(payload, part.Offset+part.Width, 1+s.private.Uint64()%(1<<checkBits-1))
		}
		flipBits(payload, part.Offset, filter)
		switches = switches[8*stages(part.Width):]
	}
}

// stages returns the depth of a Beneš network, which can make every permutation of so many bits.
func stages(width int) int { return 2*bits.TrailingZeros(uint(width)) - 1 }

// lowerBits[i] marks the lower one of each two bits that lie 2^i apart.
var lowerBits = [...]uint64{0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f, 0x00ff00ff00ff00ff, 0x0000ffff0000ffff, 0x00000000ffffffff}

// permute sends a filter through a Beneš network, with a word of switches for each stage.
func permute(filter uint64, width int, switches []byte) uint64 {
	top := stages(width) / 2
	for stage := range stages(width) {
		level := max(top-stage, stage-top)
		swap := (filter ^ filter>>(1<<level)) & lowerBits[level] & le.Uint64(switches[8*stage:])
		filter ^= swap | swap<<(1<<level)
	}
	return filter
}
