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
	"slices"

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
	tagMAC        hash.Hash
	payloadCipher cipher.Block
	tickets       *Tickets
	private       *mathrand.ChaCha8

	message, sum []byte
	blocks       [][aes.BlockSize]byte
}

func newSealer(l *Layout, k key.Key, sealing string) *sealer {
	return &sealer{
		Layout: l, tagMAC: hmac.New(sha256.New, k.Derive(purpose+"tags")),
		payloadCipher: newCipher(k.Derive(purpose + "payloads")), tickets: NewLookupKey(k).Tickets(sealing),
		private: newPrivateRandom(),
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

// Slots and probes hash their pieces apart.
const slotDomain, probeDomain = 0, 1

// fillPayload hashes each piece to a byte, with AES as a pseudorandom function of the tag, the piece and its value.
// Under one tag, equal pieces give one uniform byte and unequal ones independent bytes. Nothing recurs under another.
func (s *sealer) fillPayload(payload []byte, domain byte, tag uint64, digests []uint64) {
	// Each step has its own loop, since a block that is read just after it is written stalls the processor.
	s.blocks = slices.Grow(s.blocks[:0], len(digests))[:len(digests)]
	for p, digest := range digests {
		binary.BigEndian.PutUint64(s.blocks[p][:], tag)
		le.PutUint64(s.blocks[p][8:], uint64(domain)|uint64(p)<<8|digest<<16)
	}
	for p, digest := range digests {
		if digest != 0 {
			s.payloadCipher.Encrypt(s.blocks[p][:], s.blocks[p][:])
		}
	}
	for p, digest := range digests {
		if payload[p] = s.blocks[p][0]; digest == 0 {
			payload[p] = byte(s.private.Uint64())
		}
	}
}
