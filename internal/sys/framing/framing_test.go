package framing

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

var format = Format{Name: "model", Version: 1}

func TestContentComesBack(t *testing.T) {
	for _, content := range []string{"", "{}", "\n", "a\ncrc32c 00000000\n"} {
		if got, err := format.Unwrap(format.Wrap([]byte(content))); err != nil || string(got) != content {
			t.Errorf("%q came back as %q, %v", content, got, err)
		}
	}
}

func TestEveryCutAndFlippedBitIsNoticed(t *testing.T) {
	file := format.Wrap([]byte(`{"a":1}`))
	for i := range file {
		if _, err := format.Unwrap(file[:i]); err == nil {
			t.Errorf("accepted %q", file[:i])
		}
		for bit := range 8 {
			damaged := slices.Clone(file)
			damaged[i] ^= 1 << bit
			if _, err := format.Unwrap(damaged); err == nil {
				t.Errorf("accepted %q", damaged)
			}
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for want, file := range map[string][]byte{
		"not a bloomlink model":   Format{Name: "index", Version: 1}.Wrap(nil),
		"needs a newer bloomlink": Format{Name: "model", Version: 2}.Wrap(nil),
		"cut short or damaged":    bytes.TrimSpace(format.Wrap(nil)),
	} {
		if _, err := format.Unwrap(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}
