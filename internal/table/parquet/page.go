package parquet

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/bits"
	"slices"
	"strconv"
	"sync"

	spec "github.com/parquet-go/parquet-go/format"
)

// sharedPage is a page of data, or a dictionary.
type sharedPage struct {
	// A cutter sets these.
	column     *leafColumn
	codec      spec.CompressionCodec
	header     *spec.PageHeader
	saved      []byte
	dictionary *sharedPage
	// first and end count rows from the start of the group.
	first, end int
	reader     *pageReader
	users      int

	// Decoding sets these.
	mutex    sync.Mutex
	decoded  bool
	err      error
	unpacked []byte
	// repeats holds the repetition levels of a list, still encoded.
	repeats []byte
	// If there are nulls, a row has a value where its level is the column's depth.
	hasNulls bool
	levels   runIndex
	// If indexed, the indexes choose from the values. Otherwise they are in order.
	indexed bool
	indexes runIndex
	values  pageValues
	// own keeps the page's offsets for reuse while values is a dictionary's.
	own pageValues
}

// decode does its work once, however many blocks call it.
func (p *sharedPage) decode() error {
	p.mutex.Lock()
	return p.decodeAndUnlock()
}

// decodeIfFree does not wait for another block that is decoding the page.
func (p *sharedPage) decodeIfFree() {
	if p.mutex.TryLock() {
		_ = p.decodeAndUnlock() // decode returns the same error later
	}
}

func (p *sharedPage) decodeAndUnlock() error {
	defer p.mutex.Unlock()
	if !p.decoded {
		p.decoded, p.err = true, p.decodeSaved()
	}
	return p.err
}

func (p *sharedPage) decodeSaved() (err error) {
	defer catchOverrun(&err)
	if p.header.CRC != 0 && crc32.ChecksumIEEE(p.saved) != uint32(p.header.CRC) {
		return errors.New("a page does not match its checksum")
	}
	levels, data, encoding, err := p.unpack()
	if err != nil {
		return err
	}
	if p.header.Type == spec.DictionaryPage {
		return p.decodeDictionary(data)
	}
	count := p.end - p.first
	if depth := p.column.depth; depth > 0 {
		if err := p.levels.index(levels, bits.Len(uint(depth)), count); err != nil {
			return err
		}
		count = p.levels.tally(uint32(depth))
	}
	p.hasNulls = count < p.end-p.first
	return p.decodeValues(encoding, data, count)
}

// unpack returns the definition levels and the values, still encoded.
func (p *sharedPage) unpack() (levels, data []byte, encoding spec.Encoding, err error) {
	saved, size, codec := slices.Clip(p.saved), int(p.header.UncompressedPageSize), p.codec
	if h := &p.header.DataPageHeaderV2.V; p.header.Type == spec.DataPageV2 {
		p.repeats = saved[:h.RepetitionLevelsByteLength]
		levels = saved[h.RepetitionLevelsByteLength:][:h.DefinitionLevelsByteLength]
		plain := int(h.RepetitionLevelsByteLength) + len(levels)
		if h.IsCompressed.Valid && !h.IsCompressed.V {
			codec = spec.Uncompressed
		}
		data, err = unpackPage(codec, saved[plain:], size-plain, &p.unpacked)
		return levels, data, h.Encoding, err
	}
	h := &p.header.DataPageHeader.V
	data, err = unpackPage(codec, saved, size, &p.unpacked)
	if err == nil && p.header.Type == spec.DataPage && p.column.depth > 0 {
		if h.DefinitionLevelEncoding != spec.RLE {
			return nil, nil, 0, unknownEncoding(h.DefinitionLevelEncoding)
		}
		if p.column.repeats > 0 {
			if h.RepetitionLevelEncoding != spec.RLE {
				return nil, nil, 0, unknownEncoding(h.RepetitionLevelEncoding)
			}
			p.repeats, data = cutByLength(data)
		}
		levels, data = cutByLength(data)
	}
	return levels, data, h.Encoding, err
}

func cutByLength(data []byte) (first, rest []byte) {
	length := binary.LittleEndian.Uint32(data)
	return data[4:][:length], data[4:][length:]
}

func (p *sharedPage) decodeDictionary(data []byte) error {
	count := int(p.header.DictionaryPageHeader.V.NumValues)
	if count < 0 || count > 8*len(data) {
		return errTooFewValues
	}
	if p.column.physical == spec.Boolean {
		p.values.offsets = []uint32{0}
		for i := range min(count, 2) {
			p.values.data = strconv.AppendBool(p.values.data, bitsAt(data, i, 1) == 1)
			p.values.offsets = append(p.values.offsets, uint32(len(p.values.data)))
		}
		return nil
	}
	err := p.values.decode(spec.Plain, p.column, data, count)
	if err == nil && p.values.spell != nil {
		p.values, err = p.values.spelled()
	}
	return err
}

func (p *sharedPage) decodeValues(encoding spec.Encoding, data []byte, count int) error {
	p.indexed = true
	switch boolean := p.column.physical == spec.Boolean; {
	case count == 0:
		p.indexed, p.values = false, pageValues{}
		return nil
	//lint:ignore SA1019 Spark and DuckDB still write it.
	case encoding == spec.RLEDictionary || encoding == spec.PlainDictionary:
		if p.dictionary == nil {
			return errors.New("a dictionary is missing")
		}
		if err := p.dictionary.decode(); err != nil {
			return err
		}
		p.values = p.dictionary.values
		return p.indexes.index(data[1:], int(data[0]), count)
	case boolean && encoding == spec.RLE:
		p.values = booleans
		data, _ = cutByLength(data)
		return p.indexes.index(data, 1, count)
	case boolean && encoding == spec.Plain:
		p.values, p.indexes = booleans, runIndex{data: data[:(count+7)/8], width: 1, runs: p.indexes.runs[:0]}
		p.indexes.addPacked(0, count, 0)
		return nil
	}
	err := p.own.decode(encoding, p.column, data, count)
	p.indexed, p.values = false, p.own
	return err
}

// find says where in the values the cells lie, from a row on. A null has the
// zero span. Numbers is as long, and is overwritten.
func (p *sharedPage) find(cells []byteSpan, row int, numbers []uint32) error {
	first, count, depth := row-p.first, len(cells), uint32(p.column.depth)
	if p.hasNulls {
		end := p.levels.rank(depth, first+count-1)
		if p.levels.read(numbers[:1], first+count-1); numbers[0] == depth {
			end++
		}
		first = p.levels.rank(depth, first)
		count = end - first
	}
	if values := &p.values; p.indexed {
		p.indexes.read(numbers[:count], first)
		known := uint32(values.len())
		for i, index := range numbers[:count] {
			if index >= known {
				return errors.New("a value is not in its dictionary")
			}
			cells[i] = values.span(int(index))
		}
	} else {
		for i := range count {
			cells[i] = values.span(first + i)
		}
	}
	if count < len(cells) {
		p.levels.read(numbers, row-p.first)
		for i := len(cells) - 1; i >= count; i-- {
			if numbers[i] == depth {
				count--
				cells[i] = cells[count]
			} else {
				cells[i] = byteSpan{}
			}
		}
	}
	return nil
}
