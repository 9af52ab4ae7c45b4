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
	"os"
	"path/filepath"

	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/framing"
)

const manifestName, nextManifestName, lockName = "manifest", "manifest.next", "lock"

var format = framing.Format{Name: "index", Version: 2}

// Manifest describes an index. It holds no value of any row.
type Manifest struct {
	// Schema has the one layout of all the rows.
	Schema *schema.Schema `json:"Schema"`
	// Settings is what the config said of each column.
	Settings []schema.Setting `json:"Settings"`
	// Numbered is true if the last column is an id that the index makes, and LastID is the latest.
	Numbered bool `json:"Numbered"`
	LastID   int  `json:"LastID"`

	Segments    []*Segment `json:"Segments"`
	LastSegment int        `json:"LastSegment"`
}

// Header returns the names of the columns.
func (m *Manifest) Header() (header []string) {
	for _, column := range m.Schema.Files[0].Columns {
		header = append(header, column.Header)
	}
	return header
}

// ID returns the place of the id column.
func (m *Manifest) ID() int { return m.Schema.Files[0].ID() }

// Rows counts the rows of all segments.
func (m *Manifest) Rows() (rows int) {
	for _, s := range m.Segments {
		rows += s.Rows
	}
	return rows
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
	if json.Unmarshal(content, &m) != nil || m.Schema == nil || len(m.Schema.Files) != 1 || m.ID() < 0 {
		return m, nil, damaged(path, "the parts of its manifest do not fit together")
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
			return nil, damaged(lost.Path, "this file is missing")
		}
		earlier = file
	}
}

func (ix *Index) attach() error {
	for _, s := range ix.Segments {
		if err := BeforeStep("open"); err != nil {
			return err
		}
		file, err := os.Open(filepath.Join(ix.Dir, s.name()))
		if err != nil {
			return err
		}
		if err := s.attach(file); err != nil {
			return err
		}
	}
	return nil
}

// Close releases the segments.
func (ix *Index) Close() {
	for _, s := range ix.Segments {
		s.close()
	}
}

// BeforeStep is called before each operation on a file. Tests replace it, to stop or fail there.
var BeforeStep = func(step string) error { return nil }
