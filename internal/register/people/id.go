package people

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"math"
	"strings"
)

// ID numbers people from 1 in the order that they were first seen, so the lower of two is the older.
// Zero is nobody.
type ID uint32

// LastID is the highest that there can be.
const LastID = ID(math.MaxUint32)

// alphabet is Crockford's, which has no I, L, O or U.
var alphabet = base32.NewEncoding("0123456789ABCDEFGHJKMNPQRSTVWXYZ").WithPadding(base32.NoPadding)

// An id is written as a letter, which keeps a spreadsheet from taking it for a number, and 40 scrambled
// bits. So it shows no order, and one that is mistyped is seldom another person's.
const (
	idPrefix, pseudonymPrefix = 'P', 'X'

	idBytes = 5
	idMask  = 1<<(8*idBytes) - 1
	// The product of these two is 1, within the mask.
	scrambler, unscrambler = 0x9E3779B97F, 0x4C19BC067F
)

// scramble is undone by the same steps with the inverse factor.
func scramble(n, factor uint64) uint64 {
	n = n * factor & idMask
	n ^= n >> (4 * idBytes)
	return n * factor & idMask
}

// Append appends the id as users see it, or nothing for nobody.
func (id ID) Append(dst []byte) []byte {
	if id == 0 {
		return dst
	}
	var bits [8]byte
	binary.BigEndian.PutUint64(bits[:], scramble(uint64(id), scrambler))
	return alphabet.AppendEncode(append(dst, idPrefix), bits[8-idBytes:])
}

func (id ID) String() string { return string(id.Append(nil)) }

// ParseID undoes [ID.String], in any letter case. It returns zero for any other text.
func ParseID(text string) ID {
	digits, prefixed := strings.CutPrefix(strings.ToUpper(text), string(idPrefix))
	bits, err := alphabet.AppendDecode(make([]byte, 8-idBytes), []byte(digits))
	if !prefixed || err != nil || len(bits) != 8 || len(digits) != alphabet.EncodedLen(idBytes) {
		return 0
	}
	if n := scramble(binary.BigEndian.Uint64(bits), unscrambler); n <= uint64(LastID) {
		return ID(n)
	}
	return 0
}

// Namer appends the name that a person goes by, or nothing for nobody. It serves one goroutine.
type Namer func(id ID, dst []byte) []byte

// Pseudonyms returns the names of a project. Without the secret, they say nothing of the ids or of
// any other project's names. At 80 bits, the chance that two of a billion people share one is below 1e-6.
func Pseudonyms(secret []byte, project string) Namer {
	const pseudonymBytes = 10
	mac := hmac.New(sha256.New, secret)
	var message, sum []byte
	return func(id ID, dst []byte) []byte {
		if id == 0 {
			return dst
		}
		message = append(binary.BigEndian.AppendUint32(message[:0], uint32(id)), project...)
		mac.Reset()
		mac.Write(message)
		sum = mac.Sum(sum[:0])
		return alphabet.AppendEncode(append(dst, pseudonymPrefix), sum[:pseudonymBytes])
	}
}
