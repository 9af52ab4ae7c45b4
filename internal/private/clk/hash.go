package clk

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"encoding/binary"
	"hash"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// hashing says how a token becomes positions. The zero value is clkhash's blakeHash.
type hashing struct{ double, preventSingularity bool }

// readHashing reads the key "hash" of an object.
func (s *Schema) readHashing(owner object) (h hashing) {
	o := owner.child("hash")
	if owner.has("hash") {
		h = hashing{
			o.require("type").choice("type", "blakeHash", "doubleHash") == "doubleHash", o.flag("prevent_singularity"),
		}
	}
	switch {
	case h.preventSingularity && s.width == 1:
		o.fail("prevent_singularity", "cannot work with one bit; raise l")
	case h.double:
	case o.has("prevent_singularity"):
		o.fail("prevent_singularity", "does not go with blakeHash; remove it")
	case s.width&(s.width-1) != 0:
		owner.fail("hash", "is blakeHash, which needs l to be a power of two; change l, or use doubleHash")
	case s.kdf.keySize > blakeMaxKey:
		owner.fail("hash", "is blakeHash, which takes a keySize of at most %d; lower it, or use doubleHash",
			blakeMaxKey)
	}
	return h
}

// positionRun is how many positions one BLAKE2b digest gives.
const positionRun = 32

// hasher appends whole runs of the positions of a token, until there are at least k.
type hasher interface {
	appendPositions(dst []uint16, token []byte, k int) []uint16
}

func (h hashing) newHasher(keyA, keyB []byte, width int) hasher {
	if h.double {
		return &doubleHasher{
			first: hmac.New(sha1.New, keyA), second: hmac.New(md5.New, keyB), width: width,
			preventSingularity: h.preventSingularity,
		}
	}
	return &blakeHasher{key: keyA, mask: uint16(width - 1)}
}

type blakeHasher struct {
	key   []byte
	mask  uint16
	keyed []blake // by run, whose number is the salt
}

func (h *blakeHasher) appendPositions(dst []uint16, token []byte, k int) []uint16 {
	for run := 0; run*positionRun < k; run++ {
		if run == len(h.keyed) {
			var salt [16]byte
			copy(salt[:], strconv.Itoa(run))
			h.keyed = append(h.keyed, newBlake(h.key, salt))
		}
		for _, word := range h.keyed[run].sum(token) {
			dst = append(dst, uint16(word)&h.mask, uint16(word>>16)&h.mask, uint16(word>>32)&h.mask,
				uint16(word>>48)&h.mask)
		}
	}
	return dst
}

type doubleHasher struct {
	first, second      hash.Hash
	width              int
	preventSingularity bool
	digest, longer     []byte
}

func (h *doubleHasher) appendPositions(dst []uint16, token []byte, k int) []uint16 {
	position, stride := h.residue(h.first, token), h.residue(h.second, token)
	for j := rune(0); stride == 0 && h.preventSingularity; j++ {
		h.longer = utf8.AppendRune(append(h.longer[:0], token...), j)
		stride = h.residue(h.second, h.longer)
	}
	for range (k + positionRun - 1) / positionRun * positionRun {
		dst = append(dst, uint16(position))
		position = (position + stride) % h.width
	}
	return dst
}

// residue reads a whole digest as one big-endian number, modulo the width.
func (h *doubleHasher) residue(mac hash.Hash, message []byte) (r int) {
	mac.Reset()
	mac.Write(message)
	h.digest = mac.Sum(h.digest[:0])
	for _, b := range h.digest {
		r = (r<<8 | int(b)) % h.width
	}
	return r
}

// appendEncoded appends a token as Python encodes it, byte-order mark and all.
func appendEncoded(dst, token []byte, encoding string) []byte {
	switch encoding {
	case "utf-16":
		dst = append(dst, 0xff, 0xfe)
		for _, r := range string(token) {
			for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
				dst = binary.LittleEndian.AppendUint16(dst, unit)
			}
		}
		return dst
	case "utf-32":
		dst = append(dst, 0xff, 0xfe, 0, 0)
		for _, r := range string(token) {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(r))
		}
		return dst
	}
	return append(dst, token...)
}
