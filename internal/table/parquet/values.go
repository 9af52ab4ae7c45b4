package parquet

// pageValues is the values of a page, without its nulls. They have one width, or else offsets.
type pageValues struct {
	data  []byte
	width int
	// Value i is data[offsets[i]+gap:offsets[i+1]].
	offsets []uint32
	gap     uint32
	// spell is nil if the values are text.
	spell speller
	// joined is kept from page to page, for values that were split into streams.
	joined []byte
}

type byteSpan struct{ start, end uint32 }

var booleans = pageValues{data: []byte("falsetrue"), offsets: []uint32{0, 5, 9}}

func (v *pageValues) len() int {
	if v.width > 0 {
		return len(v.data) / v.width
	}
	return max(len(v.offsets)-1, 0)
}

func (v *pageValues) span(i int) byteSpan {
	if v.width > 0 {
		return byteSpan{uint32(i * v.width), uint32((i + 1) * v.width)}
	}
	return byteSpan{v.offsets[i] + v.gap, v.offsets[i+1]}
}

func (v *pageValues) appendText(text []byte, s byteSpan) []byte {
	if v.spell != nil && s.start != s.end {
		return v.spell(text, v.data[s.start:s.end])
	}
	return append(text, v.data[s.start:s.end]...)
}

// areBinary reports whether a quarter of the values have a control byte, as most hashes and no names do.
func (v *pageValues) areBinary() bool {
	binary := 0
	for i := range v.len() {
		if s := v.span(i); hasControlByte(v.data[s.start:s.end]) {
			binary++
		}
	}
	return binary > 0 && 4*binary >= v.len()
}

// spelled returns the values as text, which spares a dictionary from being spelled for each row.
func (v *pageValues) spelled() (pageValues, error) {
	text := pageValues{offsets: make([]uint32, v.len()+1)}
	for i := range v.len() {
		if text.data = v.appendText(text.data, v.span(i)); len(text.data) > maxPageBytes {
			return pageValues{}, errPageLimit
		}
		text.offsets[i+1] = uint32(len(text.data))
	}
	return text, nil
}
