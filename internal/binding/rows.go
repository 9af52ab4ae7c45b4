// Package binding makes sure that labels and links are used with the files that they were made from.
//
// Ids alone cannot show that: row numbers, and ids such as 1, 2, 3, exist in any file. So a review writes a check
// of each row into its label, and pairs that have no checks must look more alike than strangers do.
package binding

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/intern"
)

// Files is the tables of a job.
type Files struct {
	Readers []*rows.Reader
	// Sources names each table of a deduplication or a register. It is nil for the two files of a linkage.
	Sources []string
}

// Row names a row. File is negative if its source is none of the job's.
type Row struct {
	File int
	ID   string
}

// Cells holds some rows as they are written.
type Cells map[Row][][]byte

// RowsOf returns the two rows that a label names.
func (f Files) RowsOf(label linkfile.Label) (pair [2]Row) {
	for end, id := range label.IDs {
		switch source := label.Sources[end]; {
		case f.Sources == nil:
			pair[end] = Row{end, id}
		case source == "" && len(f.Sources) == 1:
			pair[end] = Row{0, id}
		default:
			pair[end] = Row{slices.Index(f.Sources, source), id}
		}
	}
	return pair
}

// Labelled returns the rows that some labels name.
func (f Files) Labelled(labels []linkfile.Label) (named []Row) {
	for _, label := range labels {
		pair := f.RowsOf(label)
		named = append(named, pair[:]...)
	}
	return named
}

// Read returns those of the wanted rows that the files have.
func (f Files) Read(ctx context.Context, wanted []Row) (Cells, error) {
	ids := make([]intern.Table, len(f.Readers))
	for _, row := range wanted {
		if row.File >= 0 {
			ids[row.File].Number([]byte(row.ID))
		}
	}
	found, failures := make([][][][]byte, len(ids)), make([]error, len(ids))
	var group sync.WaitGroup
	for i, reader := range f.Readers {
		if found[i] = make([][][]byte, ids[i].Len()); len(found[i]) == 0 {
			continue
		}
		group.Go(func() {
			failures[i] = reader.FindIDs(ctx, &ids[i], nil, func(number int32, cells [][]byte) {
				for _, cell := range cells {
					found[i][number] = append(found[i][number], bytes.Clone(cell))
				}
			})
		})
	}
	group.Wait()
	all := Cells{}
	for i := range found {
		if failures[i] != nil {
			return nil, failures[i]
		}
		for number, cells := range found[i] {
			if cells != nil {
				all[Row{i, string(ids[i].Key(int32(number)))}] = cells
			}
		}
	}
	return all, nil
}
