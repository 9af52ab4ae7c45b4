package parquet

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// decodeThrift decodes the structure at the start of saved, and returns its length. Strings point into saved.
func decodeThrift(saved []byte, into any) (n int, err error) {
	defer catchOverrun(&err)
	r := &waryThrift{BytesReader: new(thrift.CompactProtocol).NewReaderFromBytes(saved), size: len(saved),
		open: []int32{1}}
	err = thrift.NewDecoder(r).Decode(into)
	return r.BytesRead(), err
}

// waryThrift keeps the decoder from allocating or recursing as far as damaged bytes ask.
type waryThrift struct {
	thrift.BytesReader
	size int
	// open holds, for each level of nesting, the structures that have yet to end.
	open []int32
}

var errShape = errors.New("the metadata has a shape that Parquet's never has")

func (r *waryThrift) enter(structures int32) error {
	const deepest = 32
	if r.open = append(r.open, structures); len(r.open) > deepest {
		return errShape
	}
	return nil
}

func (r *waryThrift) ReadField() (thrift.Field, error) {
	field, err := r.BytesReader.ReadField()
	switch last := len(r.open) - 1; {
	case err != nil:
	case field.Type == thrift.STRUCT:
		err = r.enter(1)
	case field.Type == thrift.MAP, field.Type == thrift.SET:
		err = errShape
	case field.Type == thrift.STOP:
		if r.open[last]--; r.open[last] == 0 {
			r.open = r.open[:last]
		}
	}
	return field, err
}

func (r *waryThrift) ReadList() (thrift.List, error) {
	const longest = 1 << 20
	list, err := r.BytesReader.ReadList()
	switch {
	case err != nil || list.Size == 0:
	case int(list.Size) > r.size-r.BytesRead():
		err = io.ErrUnexpectedEOF
	case list.Size > longest, list.Type == thrift.LIST, list.Type == thrift.MAP, list.Type == thrift.SET:
		err = errShape
	case list.Type == thrift.STRUCT:
		err = r.enter(list.Size)
	}
	return list, err
}

// Discard is how the decoder skips a string.
func (r *waryThrift) Discard(n int) (int, error) {
	return r.BytesReader.(interface{ Discard(int) (int, error) }).Discard(n)
}
