// Package linker does the linker's part of a private linkage, which needs no key:
// it weighs the pairs of sealed files, and links two files of CLKs.
package linker

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/bloomlink/bloomlink/internal/private/pairs"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/private/sealedv1"
	"github.com/bloomlink/bloomlink/internal/probabilistic"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// AllVersion1 reports whether the paths are two sealed files of version 1, which [OpenVersion1] takes.
func AllVersion1(paths []string) bool {
	return len(paths) == 2 && sealedv1.Is(paths[0]) && sealedv1.Is(paths[1])
}

// Linker has two or more sealed files that fit each other.
type Linker struct {
	Files []*sealed.File
	// Couples has one for each two files.
	Couples []*Couple
}

// Open opens sealed files, and the model if there is one. The caller must close them.
func Open(j *job.Job, paths []string, saved *trained.Model) (*Linker, error) {
	l := new(Linker)
	if err := l.open(j, paths, saved); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

func (l *Linker) open(j *job.Job, paths []string, saved *trained.Model) error {
	if len(paths) < 2 || len(paths) > pairs.MaxOwners {
		return fault.Option("a private linkage takes 2 to %d sealed files, not %d", pairs.MaxOwners, len(paths))
	}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil && path != "-" {
			return fmt.Errorf("%s: %w; check the path", path, errors.Unwrap(err))
		}
		if !sealed.Is(path) {
			return fmt.Errorf("%s is not a sealed file on disk; its owner must encode it with the same key", path)
		}
		if sealedv1.Is(path) {
			continue
		}
		file, err := sealed.Open(path)
		if err != nil {
			return err
		}
		l.Files = append(l.Files, file)
	}
	if old := slices.IndexFunc(paths, sealedv1.Is); old >= 0 {
		return fmt.Errorf("%s is a sealed file of version 1, which links only to one other of that version; "+
			"its owner must encode it again with this bloomlink", paths[old])
	}
	for second, y := range l.Files {
		for first, x := range l.Files[:second] {
			c, err := newCouple(j, [2]int{first, second}, [2]*sealed.File{x, y}, saved)
			if err != nil {
				return err
			}
			l.Couples = append(l.Couples, c)
		}
	}
	return nil
}

// Close releases the files.
func (l *Linker) Close() {
	for _, file := range l.Files {
		_ = file.Close() // only read from
	}
}

// Weigh returns the pairs of slots that could be links, in share index of so many of the tags, counted from 1.
// The decider trains each couple's model, unless one was saved, and its choices are passed on to the owners.
func (l *Linker) Weigh(d *probabilistic.Decider, index, of int) (*pairs.Spool, error) {
	spool, err := pairs.NewSpool(pairs.Header{Terms: l.Files[0].Terms})
	if err != nil {
		return nil, err
	}
	PassOn(d, &spool.Header)
	for _, f := range l.Files {
		listed := pairs.File{Name: filepath.Base(f.Path), Sealing: f.Sealing, Records: f.Records}
		spool.Files = append(spool.Files, listed)
	}
	for _, c := range l.Couples {
		basis := "saved, "
		if c.model == nil {
			if c.model, err = d.Train(c); err != nil {
				return nil, err
			}
			basis = ""
		}
		ranges := sealed.Ranges(c.files)
		weighed, err := c.weigh(spool, ranges*(index-1)/of, ranges*index/of)
		if err != nil {
			return nil, err
		}
		weighed.Basis = basis + c.model.Basis()
		spool.Couples = append(spool.Couples, weighed)
	}
	return spool, nil
}

// PassOn records a decider's choices for the owners.
func PassOn(d *probabilistic.Decider, h *pairs.Header) {
	h.Threshold, h.Precision, h.Candidates = d.Cutoff.Threshold, d.Cutoff.Precision, d.ListRejected
}

// Train returns the model for two sealed files of either version.
func Train(d *probabilistic.Decider, paths []string, saved *trained.Model) (*trained.Model, error) {
	if AllVersion1(paths) {
		files, err := OpenVersion1(d.Job, paths, saved)
		if err != nil {
			return nil, err
		}
		defer files.Close()
		return d.Train(files)
	}
	l, err := Open(d.Job, paths, saved)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	return d.Train(l.Couples[0])
}
