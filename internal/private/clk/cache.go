package clk

import (
	"github.com/zeebo/xxh3"
)

// The bounds of a cache, which come to about 3 MiB.
const (
	slotBits           = 15
	maxCachedTokens    = 1 << slotBits / 2
	maxCachedBytes     = 1 << 19
	maxCachedPositions = 1 << 20
)

// cache remembers the positions of tokens, since a file has few different ones.
// Once full it starts afresh, so it neither grows nor allocates.
type cache struct {
	slots     [1 << slotBits]slot
	used      int
	tokens    []byte
	positions []uint16
}

type slot struct {
	// code is a short token itself, or the hash of a longer one.
	code                   uint64
	token, length          uint32 // in cache.tokens; an empty slot has no length
	positions              uint32 // in cache.positions
	positionCount, feature uint16
}

// find returns the slot that has a feature's token, which is added if need be.
func (c *cache) find(feature uint16, token []byte) *slot {
	var code uint64
	if len(token) > 8 {
		code = xxh3.Hash(token)
	} else {
		for _, b := range token {
			code = code<<8 | uint64(b)
		}
	}
	const golden = 0x9e3779b97f4a7c15
	for at := ((code*golden ^ uint64(feature)<<32) * golden) >> (64 - slotBits); ; at++ {
		s := &c.slots[at%(1<<slotBits)]
		if s.length == 0 {
			*s = slot{code: code, token: uint32(len(c.tokens)), length: uint32(len(token)), feature: feature}
			c.tokens = append(c.tokens, token...)
			c.used++
			return s
		}
		if s.code == code && s.feature == feature && int(s.length) == len(token) &&
			(len(token) <= 8 || string(c.tokens[s.token:][:s.length]) == string(token)) {
			return s
		}
	}
}

func (c *cache) full() bool {
	return c.used > maxCachedTokens || len(c.tokens) > maxCachedBytes || len(c.positions) > maxCachedPositions
}

func (c *cache) reset() {
	clear(c.slots[:])
	c.used, c.tokens, c.positions = 0, c.tokens[:0], c.positions[:0]
}
