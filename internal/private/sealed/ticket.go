package sealed

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"encoding/hex"

	"github.com/bloomlink/bloomlink/internal/private/key"
)

// purpose begins the label of every key derived for this format.
const purpose = "bloomlink sealed 2 "

// Fingerprint tells keys apart without giving them away.
func Fingerprint(k key.Key) string { return hex.EncodeToString(k.Derive(purpose + "fingerprint")[:8]) }

// Token names a record in results and lookup files.
type Token [10]byte

var tokenText = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567")

// AppendTo appends the token as results and lookup files spell it.
func (t Token) AppendTo(text []byte) []byte { return tokenText.AppendEncode(text, t[:]) }

// LookupKey opens tickets. It is of no use for making tags, so the owners can keep it and destroy their key.
type LookupKey [32]byte

// NewLookupKey derives the lookup key from the owners'.
func NewLookupKey(k key.Key) LookupKey { return LookupKey(k.Derive(purpose + "lookup")) }

func (k LookupKey) mac(label, message string) []byte {
	mac := hmac.New(sha256.New, k[:])
	mac.Write([]byte(label + " " + message))
	return mac.Sum(nil)
}

// Pseudonym names the person whose first record has a token.
func (k LookupKey) Pseudonym(token []byte) Token { return Token(k.mac("person", string(token))) }

// Tickets makes and opens the tickets of one sealing. It serves one goroutine.
//
// A ticket is one block of AES: a record's number, four zeros that show damage, the anchor's rarity,
// and a fresh nonce of seven bytes.
type Tickets struct {
	cipher cipher.Block
	block  [aes.BlockSize]byte
}

// Tickets returns those of the sealed file that has an id.
func (k LookupKey) Tickets(sealing string) *Tickets {
	return &Tickets{cipher: newCipher(k.mac("tickets", sealing))}
}

func newCipher(secret []byte) cipher.Block {
	block, _ := aes.NewCipher(secret) // 32 bytes are a valid key
	return block
}

func (t *Tickets) issue(ticket []byte, record uint32, rarity int8, nonce uint64) {
	le.PutUint64(t.block[:], uint64(record))
	le.PutUint64(t.block[8:], nonce<<8|uint64(uint8(rarity)))
	t.cipher.Encrypt(ticket, t.block[:])
}

// Open returns the record that a ticket stands for and its rarity in bits, if it is a ticket of this sealing.
func (t *Tickets) Open(ticket []byte) (record uint32, rarity int8, ok bool) {
	t.cipher.Decrypt(t.block[:], ticket)
	return le.Uint32(t.block[:]), int8(t.block[8]), le.Uint32(t.block[4:]) == 0
}

// Token returns a record's token. Its block has a one among the zeros, and so is that of no ticket.
func (t *Tickets) Token(record uint32) Token {
	le.PutUint64(t.block[:], 1<<32|uint64(record))
	le.PutUint64(t.block[8:], 0)
	t.cipher.Encrypt(t.block[:], t.block[:])
	return Token(t.block[:])
}
