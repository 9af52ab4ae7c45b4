package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/bloomlink/bloomlink/internal/table/format"
	"github.com/bloomlink/bloomlink/internal/table/input"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"
	"github.com/zeebo/xxh3"
)

const plainMark, encryptedMark = "PAR1", "PARE"

const errEncrypted = refusal("this Parquet file is encrypted; export it without encryption")

// fileMetadata is what is needed of the specification's FileMetaData. Unlike
// the library's, it tells a count of no nulls from no count.
type fileMetadata struct {
	Schema []spec.SchemaElement `thrift:"2,required"`
	Rows   int64                `thrift:"3,required"`
	Groups []struct {
		Chunks []struct {
			Path string        `thrift:"1,optional"`
			Meta chunkMetadata `thrift:"3,optional"`
		} `thrift:"1,required"`
		Rows int64 `thrift:"3,required"`
	} `thrift:"4,optional"`
	Notes []struct {
		Key   string `thrift:"1,required"`
		Value string `thrift:"2,optional"`
	} `thrift:"5,optional"`
	Encryption spec.EncryptionAlgorithm `thrift:"8,optional"`
}

type chunkMetadata struct {
	Type             spec.Type             `thrift:"1,required"`
	Codec            spec.CompressionCodec `thrift:"4,required"`
	Values           int64                 `thrift:"5,required"`
	UnpackedBytes    int64                 `thrift:"6,required"`
	SavedBytes       int64                 `thrift:"7,required"`
	DataOffset       int64                 `thrift:"9,required"`
	DictionaryOffset int64                 `thrift:"11,optional"`
	Statistics       struct {
		Nulls thrift.Null[int64] `thrift:"3,optional"`
		Max   []byte             `thrift:"5,optional"`
		Min   []byte             `thrift:"6,optional"`
	} `thrift:"12,optional"`
}

// columnChunk says where the pages of one column in one row group lie.
type columnChunk struct {
	start, end, unpackedBytes int64
	// items counts the values and nulls, which are as many as the rows unless they are in lists.
	items int64
	codec spec.CompressionCodec
}

func (f *file) readFooter() error {
	size, err := f.Size()
	if err != nil {
		return err
	}
	var tail [8]byte
	if size >= int64(len(plainMark)+len(tail)) {
		if err := readExactlyAt(f.Input, tail[:], size-int64(len(tail))); err != nil {
			return err
		}
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	start := size - int64(len(tail)) - length
	switch mark := string(tail[4:]); {
	case mark == encryptedMark:
		return errEncrypted
	case mark != plainMark || start < int64(len(plainMark)):
		return errors.New("it has no footer")
	case length > maxFooterBytes:
		return refusal(fmt.Sprintf("the Parquet footer is larger than the limit of %d MiB; "+
			"write the file with fewer row groups, or as several parts", maxFooterBytes>>20))
	}
	saved := make([]byte, length)
	if err := readExactlyAt(f.Input, saved, start); err != nil {
		return err
	}
	var footer fileMetadata
	if _, err := decodeThrift(saved, &footer); err != nil {
		return errors.New("its footer cannot be decoded")
	}
	if footer.Encryption.Value != nil {
		return errEncrypted
	}
	const usualPacking = 2
	f.sum, f.blockBytes = xxh3.Hash(saved), format.BlockBytesFor(usualPacking*size)
	leaves, err := f.findColumns(&footer)
	if err != nil {
		return err
	}
	return f.findGroups(&footer, leaves, start)
}

func readExactlyAt(in *input.Input, buffer []byte, offset int64) error {
	_, err := io.ReadFull(in.From(offset), buffer)
	return err
}

// findGroups checks the row groups against a schema of so many leaves, and against the end of the pages.
func (f *file) findGroups(footer *fileMetadata, leaves int, end int64) error {
	const mostRows = 1 << 40
	for _, saved := range footer.Groups {
		if saved.Rows == 0 {
			continue
		}
		if saved.Rows < 0 || saved.Rows > mostRows || len(saved.Chunks) != leaves {
			return errors.New("a row group does not fit the schema")
		}
		f.groups = append(f.groups,
			rowGroup{first: f.rows, rows: int(saved.Rows), chunks: make([]columnChunk, len(f.columns))})
		g := &f.groups[len(f.groups)-1]
		f.rows += g.rows
		for k := range f.columns {
			column := &f.columns[k]
			if column.isMap {
				continue
			}
			if saved.Chunks[column.leaf].Path != "" {
				return refusal("this file only describes other Parquet files; name their folder")
			}
			meta := &saved.Chunks[column.leaf].Meta
			start := meta.DataOffset
			if meta.DictionaryOffset > 0 && (meta.DictionaryOffset < start || start == 0) {
				start = meta.DictionaryOffset
			}
			fitsRows := meta.Values == saved.Rows || column.repeats > 0 && meta.Values > saved.Rows
			if meta.Type != column.physical || !fitsRows ||
				min(start, meta.SavedBytes, meta.UnpackedBytes) < 0 || meta.SavedBytes > end-start {
				return fmt.Errorf("column %.60q does not fit its row group", column.name)
			}
			g.chunks[k] = columnChunk{start, start + meta.SavedBytes, meta.UnpackedBytes, meta.Values, meta.Codec}
			g.full = g.full || meta.fillsEveryRow(column)
		}
	}
	if int64(f.rows) < footer.Rows {
		return errors.New("a row group is missing")
	}
	return nil
}

// fillsEveryRow reports whether the statistics rule out an empty cell.
func (meta *chunkMetadata) fillsEveryRow(column *leafColumn) bool {
	s := &meta.Statistics
	switch {
	case column.repeats > 0, column.depth > 0 && (!s.Nulls.Valid || s.Nulls.V != 0):
		return false
	case column.physical == spec.ByteArray || column.physical == spec.FixedLenByteArray:
		return column.spell == nil && len(s.Min) > 0 && len(s.Max) > 0 && format.IsVisible(s.Min[0]) &&
			format.IsVisible(s.Max[0])
	}
	return column.physical != spec.Float && column.physical != spec.Double
}
