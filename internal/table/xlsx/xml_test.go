package xlsx

import (
	"encoding/xml"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"pgregory.net/rapid"
)

func TestSerialsAreDaysInARow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		days := rapid.IntRange(61, 2958465).Draw(t, "days")
		got, _ := calendar{}.appendSerial(nil, float64(days), asDate)
		if want := time.Date(1899, 12, 30+days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly); string(got) != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

// The buffer starts at every size, so that it ends at every place in the markup.
func TestElementsReadWhatEncodingXMLWrites(t *testing.T) {
	type item struct {
		Name string `xml:"name,attr"`
		Text string `xml:",chardata"`
		Note string `xml:",comment"`
	}
	type verbatim struct {
		Text string `xml:",cdata"`
	}
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.StringOf(rapid.RuneFrom([]rune("aé<>&\"'/]!? \n;#")))
		name, text := words.Draw(t, "name"), words.Draw(t, "text")
		written, _ := xml.Marshal(struct {
			XMLName xml.Name `xml:"root"`
			A       item
			B       verbatim
		}{A: item{name, text, "<c>"}, B: verbatim{text}})
		document := xml.Header + string(written)
		for size := range uint64(len(document)) {
			x := newElements(iotest.HalfReader(strings.NewReader(document)), size)
			if !(x.child(0) && x.child(1) && x.value("name") == name && string(x.appendText(nil)) == text &&
				x.child(1) && string(x.appendText(nil)) == text && !x.child(0) && x.err == nil) {
				t.Fatalf("misread %s with a buffer of %d: %v", document, size+1, x.err)
			}
		}
	})
}
