// Package source opens the tables of a job, be they files, stored indexes or
// data in memory, and works out one schema for them all.
package source

import (
	"fmt"

	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/table"
)

// MaxRows is the most rows that one source may have.
const MaxRows = 1_000_000_000

// Opener opens a table that is not a file.
type Opener func(name string, options table.Options) (*table.File, error)

// Spec says which tables a job reads, and how.
type Spec struct {
	// Unseeded keeps seed pairs from judging the columns.
	Unseeded bool
	Paths    []string
	// Names, if set, replace the names that the sources take from their paths.
	Names []string
	// Openers serve the paths that name no file.
	Openers map[string]Opener
	Reading Reading
	// Config gains the settings of each stored index that is opened.
	Config *schema.Config
	// Keep names the columns to carry into the result.
	Keep []string
	// Source, if set, is the table that the path of an open Register stands for.
	// The caller then keeps all the files open, to link them again.
	Register *store.Index
	Source   *store.Table
}

// OpenTable opens a path that must not be a stored index.
func (s *Spec) OpenTable(path string, options table.Options) (*table.File, error) {
	if open := s.Openers[path]; open != nil {
		return open(path, options)
	}
	return table.Open(path, options)
}

func (s *Spec) isIndex(path string) bool {
	return s.Openers[path] == nil && path != "-" && store.Exists(path)
}

// open opens source i. The config of a stored index applies wherever the job's says nothing.
func (s *Spec) open(i int, chart *table.Chart) (*table.File, error) {
	path := s.Paths[i]
	if !s.isIndex(path) {
		options := s.Reading.For(i, len(s.Paths))
		options.Chart = chart
		return s.OpenTable(path, options)
	}
	if s.Source != nil && path == s.Register.Dir {
		s.Config.Fill(i, s.Source.Header(), s.Source.Settings)
		return table.OpenRows(path, s.Source.Header(), store.Text(s.Source.Segments), func() {}), nil
	}
	ix, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	if ix.Register != nil {
		ix.Close()
		return nil, fmt.Errorf("%s: this is a register, which this job does not take; give a table or an index", path)
	}
	if ix.Rows() == 0 {
		ix.Close()
		return nil, fmt.Errorf("%s: the index has no rows; add some with bloomlink.AddToIndex", path)
	}
	s.Config.Fill(i, ix.Header(), ix.Settings)
	s.Config.Missing = append(s.Config.Missing, ix.Schema.Missing...)
	s.Config.Nicknames = append(s.Config.Nicknames, ix.Schema.Nicknames...)
	file := table.OpenRows(ix.Dir, ix.Header(), store.Text(ix.Segments), ix.Close)
	file.UseChart(chart)
	return file, nil
}
