package key

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
)

const digits = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"

func TestSavedKeyComesBack(t *testing.T) {
	k := New()
	for _, file := range [][]byte{k.File(), bytes.ReplaceAll(k.File(), []byte("\n"), []byte("\r\n"))} {
		if got, err := parse("k", file); err != nil || *got.secret != *k.secret {
			t.Errorf("came back as another key: %v", err)
		}
	}
	if *New().secret == *k.secret {
		t.Error("two keys are the same")
	}
}

func TestVersion1(t *testing.T) {
	const path = "../../../testdata/sealed-v1/project.key"
	k, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if file, _ := os.ReadFile(path); string(k.Digits()) != digits || !bytes.Equal(k.File(), file) {
		t.Errorf("the key is saved as %q", k.File())
	}
}

func TestKeyDoesNotPrint(t *testing.T) {
	k, _ := parse("k", format.Wrap([]byte(digits)))
	text := fmt.Sprintf("%v %+v %#v %s %+v", k, k, k, k, struct{ k Key }{k})
	if strings.Contains(text, "1 2 3") || strings.Contains(text, "0x1, 0x2") {
		t.Errorf("printed %s", text)
	}
}

func TestErrorsNameTheCauseAndNotTheKey(t *testing.T) {
	whole := format.Wrap([]byte(digits))
	for _, test := range []struct {
		file []byte
		want string
	}{
		{nil, "not a bloomlink key"},
		{[]byte(digits), "not a bloomlink key"},
		{whole[:5], "cut short or damaged"},
		{whole[:60], "cut short or damaged"},
		{bytes.Replace(whole, []byte("1f"), []byte("1e"), 1), "cut short or damaged"},
		{bytes.Replace(whole, []byte("key 1"), []byte("key 2"), 1), "needs a newer bloomlink"},
		{format.Wrap([]byte(digits[:62])), "not 64 hexadecimal digits"},
		{format.Wrap([]byte(digits[:63] + "x")), "not 64 hexadecimal digits"},
	} {
		_, err := parse("k", test.file)
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), digits[:8]) {
			t.Errorf("%q: got %v, want %q", test.file, err, test.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(digits))
	f.Add(format.Wrap([]byte(digits)))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, format.Wrap(data)} {
			if k, err := parse("k", file); err == nil && !bytes.Contains(bytes.ToLower(file), k.Digits()) {
				t.Errorf("%q gave a key that is not in it", file)
			}
		}
	})
}
