package result

import (
	"encoding/binary"
	"io"
	"math"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"
)

// rowGroupBytes bounds the memory, since a row group is held until it is whole.
const rowGroupBytes = 32 << 20

// parquetEncoder's pieces hold each cell as a length and then its bytes. A number is the bytes of a double.
type parquetEncoder struct {
	file    *parquet.GenericWriter[any]
	columns []Column
	values  [][]parquet.Value
	// held is the bytes of the pieces in the open row group.
	held int
}

func newParquet(w io.Writer, columns []Column) encoder {
	root := orderedGroup{parquet.Group{}, columns}
	for _, column := range columns {
		node := parquet.String()
		switch column.Kind {
		case Number:
			node = parquet.Leaf(parquet.DoubleType)
		case Bool:
			node = parquet.Leaf(parquet.BooleanType)
		}
		root.Group[column.Name] = parquet.Optional(node)
	}
	// Plain values in version 1 pages are what every reader knows. Snappy's bytes would differ between processors.
	file := parquet.NewGenericWriter[any](w, parquet.NewSchema("result", root), parquet.DataPageVersion(1),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
		parquet.Compression(&zstd.Codec{Level: zstd.SpeedFastest}))
	return &parquetEncoder{file: file, columns: columns, values: make([][]parquet.Value, len(columns))}
}

// orderedGroup keeps the columns in their order, where a Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	columns []Column
}

func (g orderedGroup) Fields() []parquet.Field {
	fields := make([]parquet.Field, len(g.columns))
	for i, column := range g.columns {
		fields[i] = parquet.Group{column.Name: g.Group[column.Name]}.Fields()[0]
	}
	return fields
}

func (e *parquetEncoder) cell(r *Row, text []byte) {
	if r.columns[r.column].Kind == Number && len(text) > 0 {
		value, _ := strconv.ParseFloat(string(text), 64) // Row.Number wrote it
		r.out = binary.LittleEndian.AppendUint64(append(r.out, 8), math.Float64bits(value))
		return
	}
	r.out = append(binary.AppendUvarint(r.out, uint64(len(text))), text...)
}

func (*parquetEncoder) endRow(*Row) {}

func (e *parquetEncoder) Write(piece []byte) (int, error) {
	// Pages and row groups can end only between batches.
	const batchBytes = 32 << 10
	for rest := piece; len(rest) > 0; {
		before := len(rest)
		for len(rest) > 0 && before-len(rest) < batchBytes {
			rest = e.takeRow(rest)
		}
		if err := e.writeBatch(before - len(rest)); err != nil {
			return 0, err
		}
	}
	return len(piece), nil
}

func (e *parquetEncoder) takeRow(piece []byte) (rest []byte) {
	for i := range e.columns {
		size, start := binary.Uvarint(piece)
		cell := piece[start:][:size]
		piece = piece[start+len(cell):]
		value, defined := parquet.ByteArrayValue(cell), 1
		switch kind := e.columns[i].Kind; {
		case size == 0:
			value, defined = parquet.NullValue(), 0
		case kind == Number:
			value = parquet.DoubleValue(math.Float64frombits(binary.LittleEndian.Uint64(cell)))
		case kind == Bool:
			value = parquet.BooleanValue(string(cell) == "true")
		}
		e.values[i] = append(e.values[i], value.Level(0, defined, i))
	}
	return piece
}

func (e *parquetEncoder) writeBatch(size int) error {
	for i, column := range e.file.ColumnWriters() {
		if _, err := column.WriteRowValues(e.values[i]); err != nil {
			return err
		}
		e.values[i] = e.values[i][:0]
	}
	if e.held += size; e.held < rowGroupBytes {
		return nil
	}
	e.held = 0
	return e.file.Flush()
}

func (e *parquetEncoder) Close() error { return e.file.Close() }
