package index

import (
	"cmp"
	"slices"

	"github.com/bloomlink/bloomlink/internal/blocking"
	"github.com/bloomlink/bloomlink/internal/frequency"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Pair is a candidate: the place of a record in a batch, and a stored row.
type Pair struct{ Probe, Serial uint32 }

// LookUp returns the candidates of a batch of records, ordered by record and then by serial.
// The records have the fields of a schema in which this table is one of the files.
func (ix *Index) LookUp(pool parallel.Pool, s *schema.Schema, side int, records []clean.Record) ([]Pair, error) {
	places := ix.fieldsIn(s, side)
	own := make([]clean.Record, len(records))
	var builder clean.Builder
	for i, record := range records {
		builder.Reset()
		for f, value := range record.All(len(s.Fields)) {
			if place := slices.Index(places, f); place >= 0 {
				builder.Add(place, value)
			}
		}
		own[i] = builder.Append(nil, len(places))
	}
	var pairs []Pair
	for _, segment := range ix.segments {
		found, err := ix.lookUpIn(pool, segment, own)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, found...)
	}
	slices.SortFunc(pairs, func(p, q Pair) int {
		return cmp.Or(cmp.Compare(p.Probe, q.Probe), cmp.Compare(p.Serial, q.Serial))
	})
	return slices.Compact(pairs), nil
}

// fieldsIn returns, for each of the table's fields, the one that its columns feed in another schema, or -1.
func (ix *Index) fieldsIn(s *schema.Schema, side int) (places []int) {
	own, other := ix.table.Schema, s.Files[side].Columns
	for _, field := range own.Fields {
		place := -1
		for c, column := range own.Files[0].Columns {
			if column.Field == field.Name && c < len(other) && place < 0 {
				place = slices.IndexFunc(s.Fields, func(f schema.Field) bool {
					return f.Name == other[c].Field && f.Kind == field.Kind
				})
			}
		}
		places = append(places, place)
	}
	return places
}

// lookUpIn searches one segment for records with the table's own fields.
func (ix *Index) lookUpIn(pool parallel.Pool, s *segment, records []clean.Record) (pairs []Pair, _ error) {
	sketches, owners, err := s.sketchAll(pool, records)
	if err != nil {
		return nil, err
	}
	search := func(keys *blocking.Stored, rowOf func(uint32) uint32) error {
		found, err := keys.FindAll(pool, blocking.Batch{
			Sketches: sketches, Records: len(records), Guard: ix.files.Guard, Release: s.file.Release,
			Skip: func(row uint32) bool { return s.file.IsRetired(rowOf(row)) },
		})
		for _, pair := range found {
			pairs = append(pairs, Pair{owners.Of(pair.Probing), s.file.Serial(rowOf(pair.Held))})
		}
		return err
	}
	if err := search(s.keys, func(row uint32) uint32 { return row }); err != nil || !s.outdated {
		return pairs, err
	}
	var m *mending
	if err := ix.files.Guard(func() (err error) { m, err = s.mended(ix); return err }); err != nil {
		return nil, err
	}
	err = search(m.keys, func(row uint32) uint32 { return m.rows[row] })
	return pairs, err
}

// lookUpPiece is how many records or rows a worker takes at a time.
const lookUpPiece = 1024

// sketchAll sketches records as the segment did its own.
func (s *segment) sketchAll(pool parallel.Pool, records []clean.Record) ([]blocking.Sketch, *blocking.Owners, error) {
	frequencies := s.rules.Frequencies
	sketcher := parallel.PerWorker(pool, func() *blocking.Sketcher {
		return blocking.NewSketcher(s.keys.Plan.Lanes, frequencies)
	})
	sketches, pieces := make([]blocking.Sketch, len(records)), parallel.Pieces(len(records), lookUpPiece)
	variants, owners := make([][]blocking.Sketch, pieces), make([]blocking.Owners, pieces)
	err := pool.Ranges(len(records), lookUpPiece, func(worker, lo, hi int) {
		var record clean.Record
		for i, p := lo, lo/lookUpPiece; i < hi; i++ {
			record = frequency.Blank(frequencies, append(record[:0], records[i]...))
			sketcher(worker).Sketch(&sketches[i], record)
			variants[p] = owners[p].Add(variants[p], sketcher(worker), uint32(i), record)
			variants[p] = owners[p].AddShifted(variants[p], sketcher(worker), uint32(i), &sketches[i], record)
		}
	})
	all := &blocking.Owners{Records: uint32(len(records))}
	for p := range variants {
		sketches, all.Variants = append(sketches, variants[p]...), append(all.Variants, owners[p].Variants...)
	}
	return sketches, all, err
}

// Records returns some stored rows, cleaned by a schema in which this table is one of the files.
func (ix *Index) Records(pool parallel.Pool, s *schema.Schema, side int, serials []uint32) ([]clean.Record, error) {
	reader := parallel.PerWorker(pool, ix.NewReader)
	cleaner := parallel.PerWorker(pool, func() *clean.Cleaner { return clean.NewCleaner(s, side) })
	records, errs := make([]clean.Record, len(serials)), make([]error, parallel.Pieces(len(serials), lookUpPiece))
	err := pool.Ranges(len(serials), lookUpPiece, func(worker, lo, hi int) {
		for i := lo; i < hi; i++ {
			cells, err := reader(worker).Cells(serials[i])
			if err != nil {
				errs[lo/lookUpPiece] = err
				return
			}
			records[i] = cleaner(worker).Append(nil, cells[:len(s.Files[side].Columns)])
		}
	})
	return records, cmp.Or(err, cmp.Or(errs...))
}

// NewReader returns a Reader of the rows.
func (ix *Index) NewReader() *Reader { return NewReader(ix.files, ix.table) }
