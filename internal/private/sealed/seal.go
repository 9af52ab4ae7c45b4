package sealed

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	mathrand "math/rand/v2"

	"github.com/bloomlink/bloomlink/internal/private/key"
)

// newPrivateRandom returns a cryptographically strong generator that nobody else can reproduce, not even with the key.
func newPrivateRandom() *mathrand.ChaCha8 {
	var seed [32]byte
	rand.Read(seed[:])
	return mathrand.NewChaCha8(seed)
}

// sealer makes tags and payloads. It serves one goroutine.
type sealer struct {
	*Layout
	// Both are keyed once: the HMAC keeps its padded key across Reset, and the cipher its key schedule.
	tagMAC       hash.Hash
	streamCipher cipher.Block
	tickets      *Tickets
	private      *mathrand.ChaCha8

	message, sum, stream []byte
	counter              [aes.BlockSize]byte
}

func newSealer(l *Layout, k key.Key, sealing string) *sealer {
	return &sealer{
		Layout: l, tagMAC: hmac.New(sha256.New, k.Derive(purpose+"tags")),
		streamCipher: newCipher(k.Derive(purpose + "streams")), tickets: NewLookupKey(k).Tickets(sealing),
		private: newPrivateRandom(), stream: make([]byte, 8*len(l.pieces)),
	}
}

func (s *sealer) tag(number int, digests []uint64) uint64 {
	s.message = append(s.message[:0], byte(number))
	for _, p := range s.anchors[number] {
		s.message = le.AppendUint64(s.message, digests[p])
	}
	s.tagMAC.Reset()
	s.tagMAC.Write(s.message)
	s.sum = s.tagMAC.Sum(s.sum[:0])
	return Tag(s.sum)
}

// The key streams of slots and of probes start in different ranges of the counter.
const slotStream, probeStream = 0, 1

// fillPayload hashes each piece to a byte, with a function that is drawn anew for each tag and piece.
//
// The functions are Dietzfelbinger's multiply-add-shift, which are strongly universal: under one tag, equal pieces
// give one uniform byte, and unequal ones two independent bytes. So no difference recurs under another tag.
func (s *sealer) fillPayload(payload []byte, stream byte, tag uint64, digests []uint64) {
	binary.BigEndian.PutUint64(s.counter[:], tag)
	s.counter[8] = stream
	clear(s.stream)
	cipher.NewCTR(s.streamCipher, s.counter[:]).XORKeyStream(s.stream, s.stream)
	for p, digest := range digests {
		if digest == 0 {
			payload[p] = byte(s.private.Uint64())
			continue
		}
		random, folded := le.Uint64(s.stream[8*p:]), uint32(digest^digest>>24^digest>>48)&(1<<24-1)
		payload[p] = byte((uint32(random)*folded + uint32(random>>32)) >> 24)
	}
}
