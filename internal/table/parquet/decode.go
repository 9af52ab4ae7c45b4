package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"

	codec "github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	"github.com/parquet-go/parquet-go/encoding/delta"
	spec "github.com/parquet-go/parquet-go/format"
)

// parquet-go's decoders allocate whatever a page asks for, so every size is checked before they are called.
// Those that index past the end of a page are stopped by catchOverrun, since the page has no spare capacity.

// decode reads count values. It may overwrite data, and reuses the buffers of v.
func (v *pageValues) decode(encoding spec.Encoding, column *leafColumn, data []byte, count int) (err error) {
	*v = pageValues{width: column.width, offsets: v.offsets[:0], joined: v.joined, spell: column.spell}
	if count > maxPageBytes/max(v.width, 8) {
		return errPageLimit
	}
	integer := column.physical == spec.Int32 || column.physical == spec.Int64
	varying := column.physical == spec.ByteArray
	switch {
	case count == 0:
	case encoding == spec.Plain && !varying:
		v.data = data[:count*v.width]
	case encoding == spec.Plain:
		err = v.findPlainBytes(data, count)
	case encoding == spec.ByteStreamSplit && v.width > 0:
		v.joined, err = joinStreams(v.joined, data[:count*v.width], v.width)
		v.data = v.joined
	case encoding == spec.DeltaBinaryPacked && integer:
		err = v.decodeDeltas(data, count)
	case encoding == spec.DeltaLengthByteArray && varying:
		if _, _, err = checkLengths(data, count); err == nil {
			v.data, v.offsets, err = new(delta.LengthByteArrayEncoding).DecodeByteArray(data, data, v.offsets)
		}
	case encoding == spec.DeltaByteArray && (varying || column.physical == spec.FixedLenByteArray):
		err = v.decodePrefixed(data, count)
	default:
		err = unknownEncoding(encoding)
	}
	return err
}

func unknownEncoding(encoding spec.Encoding) error {
	return refusal(fmt.Sprintf("the encoding %v cannot be read; "+
		"write the file again with the default settings of pyarrow, DuckDB or Spark", encoding))
}

// findPlainBytes leaves the values where they are, each after its length. The library's decoder would copy them.
func (v *pageValues) findPlainBytes(data []byte, count int) error {
	const lengthBytes = 4
	if count > len(data)/lengthBytes {
		return errTooFewValues
	}
	offsets, end := resized(v.offsets, count+1), 0
	for i := range count {
		offsets[i] = uint32(end)
		end += lengthBytes + int(binary.LittleEndian.Uint32(data[end:]))
	}
	offsets[count] = uint32(end)
	v.data, v.offsets, v.gap = data[:end], offsets, lengthBytes
	return nil
}

// joinStreams decodes BYTE_STREAM_SPLIT. The library has faster ways for the widths of numbers.
func joinStreams(buffer, data []byte, width int) (joined []byte, err error) {
	var values codec.Values
	switch split := new(bytestreamsplit.Encoding); width {
	case 4:
		values, err = codec.DecodeInt32(codec.Int32ValuesFromBytes(buffer), data, split)
	case 8:
		values, err = codec.DecodeInt64(codec.Int64ValuesFromBytes(buffer), data, split)
	default:
		return split.DecodeFixedLenByteArray(buffer, data, width)
	}
	joined, _ = values.Data()
	return joined, err
}

// decodeDeltas reads 64 bits whatever the width, since the difference of two 32-bit numbers may take 33.
func (v *pageValues) decodeDeltas(data []byte, count int) error {
	if _, err := checkDeltas(data, count, 64); err != nil {
		return err
	}
	numbers, err := new(delta.BinaryPackedEncoding).DecodeInt64(nil, data)
	v.data = make([]byte, 0, len(numbers)*v.width+8)
	for _, n := range numbers {
		v.data = binary.LittleEndian.AppendUint64(v.data, uint64(n))[:len(v.data)+v.width]
	}
	return err
}

// decodePrefixed reads values that each start with some bytes of the one before.
func (v *pageValues) decodePrefixed(data []byte, count int) error {
	prefixBytes, rest, err := checkLengths(data, count)
	if err != nil {
		return err
	}
	suffixBytes, rest, err := checkLengths(rest, count)
	switch {
	case err != nil:
		return err
	case suffixBytes > len(rest):
		return errTooFewValues
	case prefixBytes+suffixBytes > maxPageBytes:
		return errPageLimit
	}
	// The decoder takes the last suffix to end where the data does.
	data = data[:len(data)-len(rest)+suffixBytes]
	if v.data, v.offsets, err = new(delta.ByteArrayEncoding).DecodeByteArray(nil, data, v.offsets); err != nil {
		return err
	}
	for i := 0; v.width > 0 && i <= count; i++ {
		if int(v.offsets[i]) != i*v.width {
			return errors.New("a value has the wrong length")
		}
	}
	return nil
}

// checkLengths adds up count lengths in DELTA_BINARY_PACKED, and returns what follows them.
func checkLengths(data []byte, count int) (total int, rest []byte, err error) {
	if rest, err = checkDeltas(data, count, 32); err != nil {
		return 0, nil, err
	}
	lengths, err := new(delta.BinaryPackedEncoding).DecodeInt32(nil, data)
	for _, length := range lengths {
		if total += int(uint32(length)); total > maxPageBytes {
			return 0, nil, errPageLimit
		}
	}
	return total, rest, err
}

// checkDeltas makes sure that data starts with count numbers in DELTA_BINARY_PACKED, of at most so many
// bits each, and returns what follows them. It reads only the headers of their blocks.
func checkDeltas(data []byte, count, mostBits int) (rest []byte, err error) {
	number := func() uint64 {
		u, n := binary.Uvarint(data)
		if n <= 0 {
			err, n = errTooFewValues, 0
		}
		data = data[n:]
		return u
	}
	const longestBlock = 1 << 16
	blockLength, miniblocks, total, _ := number(), number(), number(), number()
	if total != uint64(count) || blockLength > longestBlock || miniblocks == 0 || blockLength < miniblocks {
		return nil, errTooFewValues
	}
	length := int(blockLength / miniblocks)
	for count--; count > 0 && err == nil; {
		number() // the least difference
		widths := data[:miniblocks]
		for data = data[miniblocks:]; len(widths) > 0 && count > 0; widths = widths[1:] {
			width, n := int(widths[0]), min(length, count)
			if width > mostBits || n*width > 8*len(data) {
				return nil, errTooFewValues
			}
			data, count = data[min(length*width/8, len(data)):], count-n
		}
	}
	return data, err
}
