// Package key makes and reads the secret that the owners of two files share.
package key

import (
	"bytes"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"

	"github.com/bloomlink/bloomlink/internal/sys/framing"
)

// Key is 256 random bits. It prints as nothing but its type.
type Key struct{ secret *[32]byte }

var format = framing.Format{Name: "key", Version: 1}

// New returns a fresh key.
func New() Key {
	k := Key{new([32]byte)}
	rand.Read(k.secret[:])
	return k
}

func (Key) String() string { return "bloomlink key" }

// File returns the key as it is saved.
func (k Key) File() []byte { return format.Wrap(k.Digits()) }

// ReadFile returns the bytes of a file that holds a secret.
func ReadFile(path string) ([]byte, error) {
	const longest = 1 << 16
	file, err := os.Open(path)
	if err != nil {
		// The path is not repeated: it may be a secret typed in its place.
		return nil, fmt.Errorf("cannot open the key file (%w); `keyPath` takes the path of a file that keygen made",
			err.(*os.PathError).Err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, longest+1))
	if err == nil && len(content) > longest {
		err = fmt.Errorf("%s is too long to be a key; make one with keygen", path)
	}
	return content, err
}

// Load reads a key that File saved.
func Load(path string) (Key, error) {
	file, err := ReadFile(path)
	if err != nil {
		return Key{}, err
	}
	return parse(path, file)
}

func parse(path string, file []byte) (Key, error) {
	// A key may have crossed from Windows as text.
	content, err := format.Unwrap(bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n")))
	if err != nil {
		return Key{}, fmt.Errorf("%s: %w; make one with keygen, or get it again from the other owner", path, err)
	}
	secret, err := hex.AppendDecode(nil, content)
	if err != nil || len(secret) != 32 {
		return Key{}, fmt.Errorf("%s: the key is not 64 hexadecimal digits; make one with keygen", path)
	}
	return Key{(*[32]byte)(secret)}, nil
}

// Derive returns 32 bytes for one purpose, by HKDF-SHA-256 with no salt.
func (k Key) Derive(purpose string) []byte {
	derived, _ := hkdf.Key(sha256.New, k.secret[:], nil, purpose, 32) // fails only for lengths past 8,160
	return derived
}
