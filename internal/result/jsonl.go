package result

import (
	"fmt"
	"io"
)

type jsonEncoder struct {
	io.WriteCloser
	// before holds the punctuation and key that precede each column's value.
	before [][]byte
}

func newJSON(w io.WriteCloser, columns []Column) encoder {
	e := &jsonEncoder{WriteCloser: w}
	for _, column := range columns {
		e.before = append(e.before, append(appendJSONString([]byte{','}, []byte(column.Name)), ':'))
	}
	e.before[0][0] = '{'
	return e
}

func (e *jsonEncoder) cell(r *Row, text []byte) {
	r.out = append(r.out, e.before[r.column]...)
	switch kind := r.columns[r.column].Kind; {
	case len(text) == 0:
		r.out = append(r.out, "null"...)
	case kind == Number || kind == Bool:
		r.out = append(r.out, text...)
	default:
		r.out = appendJSONString(r.out, text)
	}
}

func (*jsonEncoder) endRow(r *Row) { r.out = append(r.out, "}\n"...) }

// appendJSONString takes UTF-8. Unlike encoding/json, it does not allocate.
func appendJSONString(out, text []byte) []byte {
	out = append(out, '"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}
