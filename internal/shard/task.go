package shard

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/pairing"
	"github.com/bloomlink/bloomlink/internal/private/linker"
	"github.com/bloomlink/bloomlink/internal/private/sealedv1"
	"github.com/bloomlink/bloomlink/internal/probabilistic"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/sys/output"
	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// Task is the making of one part.
type Task struct {
	Job   *job.Job
	Model *trained.Model
	// Index counts from 1 to Of.
	Index, Of int
	// Path is where the part is saved.
	Path string

	header Header
	notes  notes
}

// Summary says what a task did.
type Summary struct {
	// Path is the probing source, and Rows how many of its rows fell to the shard.
	Path       string
	Rows       int
	Candidates int
	// Skipped is true if the part was there already, and ReadAll if the tables had to be surveyed.
	Skipped bool
	ReadAll bool
	Elapsed time.Duration
}

// SearchTables makes a part from two tables.
func (t *Task) SearchTables(spec source.Spec) (*Summary, error) {
	t.noteModified(spec.Paths)
	tables, origin, err := openAsTrained(t.Job, spec, t.Model)
	if err != nil {
		return nil, err
	}
	defer tables.Close()
	held, probing := tables.Held, tables.Probing
	s := &stretchSupplier{
		Supplier: pairing.Supplier{Tables: tables, Saved: t.Model},
		held:     origin.Charts[held.Side].Share(0, 1),
		probing:  origin.Charts[probing.Side].Share(t.Index-1, t.Of),
		surveyed: origin != t.Model.Origin,
	}
	t.notes.Sources, t.notes.Held, t.notes.Nicknames = tables.Summaries(), held.Side, tables.Schema.Nicknames
	t.header = Header{Fields: len(tables.Schema.Fields), Kept: [2]int{len(held.Keep), len(probing.Keep)}}
	t.header.Spans[1] = s.probing.Rows
	summary, err := t.run(s, []any{origin, held.Keep, probing.Keep}, func(c *engine.Candidates) error {
		for i, from := range c.Sources {
			t.notes.Sources[i].Columns = from.Columns // some may now be left out
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	summary.ReadAll = s.surveyed
	return summary, nil
}

// stretchSupplier supplies the candidates of one stretch of the probing table.
type stretchSupplier struct {
	pairing.Supplier
	held, probing table.Piece
	// surveyed is true if the model was trained on other tables, so that it must be prepared for these.
	surveyed bool
}

func (s *stretchSupplier) Candidates(request engine.Request) (_ *engine.Candidates, err error) {
	t := s.Tables
	m := s.Saved.WithNicknames(t.Schema.Nicknames)
	if s.surveyed {
		if m, _, err = s.Prepare(request); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(t.Held.PoolPeople(t.Job.Pool), t.Probing.PoolPeople(t.Job.Pool)); err != nil {
		return nil, err
	}
	t.Held.File.Narrow(s.held)
	t.Probing.File.Narrow(s.probing)
	t.Probing.Rows = s.probing.Rows
	return pairing.Search(t, m, request)
}

// searchVersion1 makes a part from two sealed files of version 1. Its edges are weighed, since it holds no values.
func (t *Task) searchVersion1(spec source.Spec) (*Summary, error) {
	t.noteModified(spec.Paths)
	s, err := linker.OpenVersion1(t.Job, spec.Paths, t.Model)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	var seals [2]sealedv1.Seal
	for end, file := range []*sealedv1.File{s.Held, s.Probing} {
		if seals[end], err = file.Seal(); err != nil {
			return nil, err
		}
	}
	s.Probing = s.Probing.Stretch(share(s.Probing.Records, t.Index, t.Of))
	t.notes.Sources, t.notes.Held = s.Summaries, s.HeldIndex
	t.header = Header{Fields: 1, Spans: [2]int{1: s.Probing.Records}}
	return t.run(s, []any{seals, s.HeldIndex}, func(c *engine.Candidates) error {
		_, err := probabilistic.WeighEncoded(c)
		t.notes.Sealed = &sealedNotes{Whole: seals[1].Checksum, Stretch: s.Probing.Scanned}
		return err
	})
}

// run gets the candidates, lets complete finish them and the notes, and saves the part, unless that is done.
func (t *Task) run(supplier engine.Supplier, inputs []any, complete func(*engine.Candidates) error) (*Summary, error) {
	return t.once(inputs, func() (candidates int, err error) {
		err = engine.Supply(t.Job, supplier, engine.Request{}, func(c *engine.Candidates) error {
			if err := complete(c); err != nil {
				return err
			}
			candidates = len(c.Edges)
			return t.save(c)
		})
		return candidates, err
	})
}

// once makes the part, unless that is done. inputs is all that it depends on, but for the model.
func (t *Task) once(inputs []any, makePart func() (candidates int, err error)) (*Summary, error) {
	modelFile, err := t.Model.Encode()
	if err != nil {
		return nil, err
	}
	t.header.Job, t.header.Index, t.header.Of = digest(append(inputs, modelFile)), t.Index, t.Of
	if t.Index == 1 {
		t.notes.Model = modelFile
	}
	summary := &Summary{Path: t.notes.ends()[1].Path, Rows: t.header.Spans[1]}
	if summary.Candidates, summary.Skipped = t.done(); !summary.Skipped {
		summary.Candidates, err = makePart()
	}
	if errors.Is(err, table.ErrChanged) && t.earlier() != nil {
		// Left in place, it would let a merge make the links of the file as it was.
		err = errors.Join(err, os.Remove(t.Path))
	}
	if err != nil {
		return nil, err
	}
	summary.Elapsed = t.Job.Elapsed()
	return summary, nil
}

// earlier returns the part that is in place, if this shard of this linkage made it.
func (t *Task) earlier() *File {
	part, err := open(t.Path)
	if err != nil || part.Job != t.header.Job || part.Index != t.Index || part.Of != t.Of {
		return nil
	}
	return part
}

// done reports whether the part is in place, whole and up to date.
func (t *Task) done() (candidates int, ok bool) {
	part := t.earlier()
	var earlier notes
	if part == nil || json.Unmarshal(part.Notes, &earlier) != nil {
		return 0, false
	}
	return part.Edges, earlier.Modified == t.notes.Modified && part.verify() == nil
}

func (t *Task) save(c *engine.Candidates) (err error) {
	t.notes.Usable, t.notes.Compared = [2]int{c.Held.Usable, c.Probing.Usable}, c.Compared
	if t.header.Notes, err = json.Marshal(t.notes); err != nil {
		return err
	}
	file, err := output.Create(t.Path, 0o600)
	if err != nil {
		return err
	}
	defer file.Abort()
	if err := write(t.Job.Pool.Context, file, t.header, c.Sets(), c.Edges); err != nil {
		return err
	}
	return file.Commit()
}

func (t *Task) noteModified(paths []string) {
	for i, path := range paths {
		t.notes.Modified[i] = modified(path)
	}
}

// modified adds up when a file, or all in a folder, was last written. It is never the same twice for a pipe.
func modified(path string) (sum int64) {
	root, err := filepath.EvalSymlinks(path)
	if err == nil && path != "-" {
		err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			info, err := os.Stat(path)
			if err == nil && info.Mode().IsRegular() {
				sum += info.ModTime().UnixNano()
			}
			return err
		})
	}
	if err != nil || sum == 0 {
		return time.Now().UnixNano()
	}
	return sum
}
