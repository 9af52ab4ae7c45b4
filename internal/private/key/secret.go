package key

import (
	"bytes"
	"encoding/hex"
	"fmt"
)

// Digits returns the key as a secret that can be typed into clkhash.
func (k Key) Digits() []byte { return hex.AppendEncode(nil, k.secret[:]) }

// LoadSecret returns the Digits of a saved key, or the exact bytes of any other file.
func LoadSecret(path string) (secret []byte, isKey bool, err error) {
	file, err := ReadFile(path)
	switch {
	case err != nil:
		return nil, false, err
	case len(bytes.TrimSpace(file)) == 0:
		return nil, false, fmt.Errorf("%s: the file is empty; put the shared secret in it, or make a key with keygen",
			path)
	case !bytes.Contains(file, []byte(format.Magic())):
		return file, false, nil
	}
	k, err := parse(path, file)
	if err != nil {
		return nil, false, err
	}
	return k.Digits(), true, nil
}
