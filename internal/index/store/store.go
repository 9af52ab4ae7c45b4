// Package store keeps the files of a stored index.
//
// A folder holds a manifest, the segments that it lists, and a lock file.
// Segments never change. A writer adds new ones, replaces the manifest in one
// rename, and then deletes those no longer listed, so the index is always
// either the old one or the new. Readers take no lock: they keep open the files
// of the manifest that they read.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/bloomlink/bloomlink/internal/sys/framing"
)

const manifestName, nextManifestName, lockName = "manifest", "manifest.next", "lock"

var format = framing.Format{Name: "index", Version: 2}

// Manifest describes an index, which is one table, or a register, which has one for each
// source. One manifest lists the files of them all, so they change together.
type Manifest struct {
	Table
	LastSegment int `json:"LastSegment"`

	// Register is set if this is a register. Its content, and that of the attached files, is the register's business.
	Register json.RawMessage       `json:"Register,omitempty"`
	Sources  []*Table              `json:"Sources,omitempty"`
	Attached map[string][]*Segment `json:"Attached,omitempty"`
}

func (m *Manifest) noun() noun {
	if m.Register != nil {
		return "register"
	}
	return "index"
}

// tables returns the one table of an index, or the sources of a register.
func (m *Manifest) tables() []*Table {
	if m.Register != nil {
		return m.Sources
	}
	return []*Table{&m.Table}
}

// files returns all the segments that the manifest lists.
func (m *Manifest) files() (files []*Segment) {
	for _, t := range append([]*Table{&m.Table}, m.Sources...) {
		for _, s := range t.Segments {
			if files = append(files, s); s.Ledger != nil {
				files = append(files, s.Ledger)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Attached)) {
		files = append(files, m.Attached[name]...)
	}
	return files
}

// names returns the names of those files.
func (m *Manifest) names() map[string]bool {
	names := map[string]bool{}
	for _, s := range m.files() {
		names[s.name()] = true
	}
	return names
}

// Index is an index as it was when opened.
type Index struct {
	Dir string
	Manifest
}

// Exists reports whether a path is a folder with a manifest.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, manifestName))
	return err == nil || errors.Is(err, fs.ErrPermission) && isFolder(dir)
}

// IsRegister reports whether a path is a folder with the sound manifest of a register.
func IsRegister(dir string) bool {
	m, _, err := readManifest(dir)
	return err == nil && m.Register != nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func readManifest(dir string) (m Manifest, file []byte, err error) {
	if !Exists(dir) {
		return m, nil, fmt.Errorf("%s: there is no index here; build one with bloomlink.BuildIndex", dir)
	}
	path := filepath.Join(dir, manifestName)
	if file, err = os.ReadFile(path); err != nil {
		return m, nil, fmt.Errorf("cannot read the index: %w", err)
	}
	content, err := format.Unwrap(file)
	if err != nil {
		return m, nil, fmt.Errorf("%s: %w", path, err)
	}
	unfit := func(t *Table) bool { return t == nil || t.Schema == nil || len(t.Schema.Files) != 1 || t.ID() < 0 }
	if json.Unmarshal(content, &m) != nil || slices.ContainsFunc(m.tables(), unfit) {
		return m, nil, m.noun().damaged(path, "the parts of its manifest do not fit together")
	}
	if m.NextSerial == 0 { // the first version had no serials
		for _, s := range m.Segments {
			s.First = m.NextSerial
			m.NextSerial += uint32(s.Rows)
		}
	}
	return m, file, nil
}

// Open opens an index for reading.
func Open(dir string) (*Index, error) {
	var earlier []byte
	for {
		manifest, file, err := readManifest(dir)
		if err != nil {
			return nil, err
		}
		ix := &Index{dir, manifest}
		if err = ix.attach(); err == nil {
			return ix, nil
		}
		ix.Close()
		lost, ok := errors.AsType[*fs.PathError](err)
		if !ok || !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		// A writer may have deleted the segment since, and then there is a new manifest.
		if bytes.Equal(file, earlier) {
			return nil, ix.noun().damaged(lost.Path, "this file is missing")
		}
		earlier = file
	}
}

func (ix *Index) attach() error {
	for _, s := range ix.files() {
		if err := BeforeStep("open"); err != nil {
			return err
		}
		file, err := os.Open(filepath.Join(ix.Dir, s.name()))
		if err != nil {
			return err
		}
		s.noun = ix.noun()
		if err := s.attach(file); err != nil {
			return err
		}
	}
	for _, s := range ix.files() {
		if err := s.readLedger(); err != nil {
			return err
		}
	}
	return nil
}

// Close releases the segments.
func (ix *Index) Close() {
	for _, s := range ix.files() {
		s.close()
	}
}

// BeforeStep is called before each operation on a file. Tests replace it, to stop or fail there.
var BeforeStep = func(step string) error { return nil }
