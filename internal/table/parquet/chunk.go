package parquet

import (
	"errors"
	"io"
	"slices"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
	spec "github.com/parquet-go/parquet-go/format"
)

// pageReader reads one column's pages, a chunk at a time. Only a cutter calls it.
type pageReader struct {
	*input.Input
	column *leafColumn
	chunk  columnChunk
	rows   int
	// The next page is at the offset, and starts with the row.
	offset int64
	row    int
	// page is the last that was read.
	page, dictionary *sharedPage
	// spare holds the pages that no block needs any longer, for their buffers.
	spare []*sharedPage
	head  []byte
}

func (r *pageReader) start(g *rowGroup, column int) {
	r.page.release()
	r.chunk, r.rows = g.chunks[column], g.rows
	r.offset, r.row = r.chunk.start, 0
	r.page, r.dictionary = nil, nil
}

// seek reads the page that has a row.
func (r *pageReader) seek(row int) error {
	if r.column.repeats > 0 && r.page == nil {
		return r.readLists()
	}
	return r.seekItem(row)
}

// seekItem reads the page that has a value or a null. Of the pages
// before, it reads only the headers and the dictionary.
func (r *pageReader) seekItem(row int) error {
	for r.row <= row {
		h, body, err := r.readHeader()
		if err != nil {
			return err
		}
		first, rows := r.row, 0
		switch h.Type {
		case spec.DictionaryPage:
			err = r.readDictionary(h, body)
		case spec.DataPage:
			rows = int(h.DataPageHeader.V.NumValues)
		case spec.DataPageV2:
			rows = int(h.DataPageHeaderV2.V.NumValues)
		}
		if r.offset, r.row = body+int64(h.CompressedPageSize), first+rows; rows < 0 || r.row > r.rows {
			return errors.New("a page does not fit its row group")
		}
		if r.row > row {
			r.page.release()
			r.page = r.reuse()
			r.page.first, r.page.end, r.page.dictionary = first, r.row, r.dictionary
			err = r.read(r.page, h, body)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readHeader returns the next page's header, and the offset of its body.
func (r *pageReader) readHeader() (h *spec.PageHeader, body int64, err error) {
	// A header is long only if its statistics quote long values.
	const usual, longest = 256, 16 << 20
	left := r.chunk.end - r.offset
	for size := int64(usual); left > 0 && size <= longest; size *= 16 {
		r.head = resized(r.head, int(min(size, left)))
		if err := readExactlyAt(r.Input, r.head, r.offset); err != nil {
			return nil, 0, err
		}
		h = new(spec.PageHeader)
		n, err := decodeThrift(r.head, h)
		if size < left && (errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)) {
			continue
		}
		if err != nil || min(h.CompressedPageSize, h.UncompressedPageSize) < 0 ||
			int64(h.CompressedPageSize) > left-int64(n) {
			break
		}
		if max(h.CompressedPageSize, h.UncompressedPageSize) > maxPageBytes {
			return nil, 0, errPageLimit
		}
		return h, r.offset + int64(n), nil
	}
	return nil, 0, errors.New("a page has no valid header")
}

func (r *pageReader) readDictionary(h *spec.PageHeader, body int64) error {
	if r.dictionary != nil || r.row > 0 {
		return errors.New("a dictionary is out of place")
	}
	r.dictionary = new(sharedPage)
	return r.read(r.dictionary, h, body)
}

func (r *pageReader) read(p *sharedPage, h *spec.PageHeader, body int64) error {
	p.column, p.codec, p.header, p.decoded = r.column, r.chunk.codec, h, false
	p.saved = resized(p.saved, int(h.CompressedPageSize))
	r.offset = body + int64(len(p.saved))
	return readExactlyAt(r.Input, p.saved, body)
}

func (r *pageReader) reuse() *sharedPage {
	if len(r.spare) == 0 {
		return &sharedPage{reader: r, users: 1}
	}
	p := r.spare[len(r.spare)-1]
	r.spare, p.users = r.spare[:len(r.spare)-1], 1
	return p
}

// release is called by cutters alone, which take turns.
func (p *sharedPage) release() {
	if p == nil {
		return
	}
	if p.users--; p.users == 0 && p.reader != nil { // a page of whole lists has no buffers to spare
		p.reader.spare = append(p.reader.spare, p)
	}
}

// cellBytes estimates the text of a cell in a chunk just started, and finds the longest in a dictionary of strings.
func (r *pageReader) cellBytes() (usual, longest int, err error) {
	if r.column.repeats > 0 { // each item takes a separator, and its text may be in a dictionary
		const itemBytes = 16
		size := r.chunk.unpackedBytes/int64(r.rows) + min(r.chunk.items/int64(r.rows), format.MaxRowBytes)*itemBytes
		return int(min(max(size, 0), format.MaxRowBytes)), 0, nil
	}
	if r.column.physical != spec.ByteArray {
		return min(2*r.column.width, format.MaxRowBytes), 0, nil
	}
	usual = int(min(r.chunk.unpackedBytes/int64(r.rows), format.MaxRowBytes))
	h, body, err := r.readHeader()
	if err != nil || h.Type != spec.DictionaryPage {
		return usual, 0, err
	}
	if err := r.readDictionary(h, body); err != nil {
		return 0, 0, err
	}
	if err := r.dictionary.decode(); err != nil {
		return 0, 0, err
	}
	values := &r.dictionary.values
	for i := range values.len() {
		s := values.span(i)
		longest = max(longest, int(s.end-s.start))
	}
	return max(usual, len(values.data)/max(values.len(), 1)), longest, nil
}

// resized returns n elements of any content, in the buffer if that has room.
func resized[T any](buffer []T, n int) []T { return slices.Grow(buffer[:0], n)[:n] }
