package bloomlink

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/bloomlink/bloomlink/internal/shard"
	"github.com/bloomlink/bloomlink/internal/sys/output"
	"github.com/bloomlink/bloomlink/internal/table"
)

// shardTask is the making of one part.
type shardTask struct {
	Shard
	path string
	// saved becomes the notes' Saved, and readAll the summary's ReadAll.
	saved   [2]int64
	readAll bool
	header  shard.Header
	notes   shardNotes
}

// run searches and saves the part, unless it is done. inputs is all that the candidates depend on, but for the model.
func (t *shardTask) run(j *job, inputs []any, search func() (*candidates, error)) (*ShardSummary, error) {
	ctx := j.pool.Context // the search ends the one that it derives
	model, err := j.Model.encode()
	if err != nil {
		return nil, err
	}
	t.header.Job, t.header.Index, t.header.Of = digest(append(inputs, model)), t.Index, t.Of
	summary := &ShardSummary{Path: t.notes.Files[1-t.notes.HeldSide].Path, Rows: t.header.Spans[1], ReadAll: t.readAll}
	summary.Candidates, summary.Skipped = t.done()
	if !summary.Skipped {
		c, err := search()
		if errors.Is(err, table.ErrChanged) && t.earlier() != nil {
			// Left in place, it would let merge make the links of the file as it was.
			err = errors.Join(err, os.Remove(t.path))
		}
		if err != nil {
			return nil, err
		}
		t.notes.Usable, t.notes.Compared, t.notes.Saved = c.usable, c.compared, t.saved
		if t.Index == 1 {
			t.notes.Model = model
		}
		if err := t.save(ctx, c); err != nil {
			return nil, err
		}
		summary.Candidates = len(c.edges)
	}
	summary.Elapsed = time.Since(j.started)
	return summary, nil
}

// earlier returns the part that is in place, if this shard of this linkage made it.
func (t *shardTask) earlier() *shard.File {
	part, err := shard.Open(t.path)
	if err != nil || part.Job != t.header.Job || (Shard{part.Index, part.Of}) != t.Shard {
		return nil
	}
	return part
}

// done reports whether the part is in place, whole and up to date.
func (t *shardTask) done() (candidates int, ok bool) {
	part := t.earlier()
	var notes shardNotes
	if part == nil || json.Unmarshal(part.Notes, &notes) != nil {
		return 0, false
	}
	return part.Edges, notes.Saved == t.saved && part.Verify() == nil
}

func (t *shardTask) save(ctx context.Context, c *candidates) (err error) {
	if t.header.Notes, err = json.Marshal(t.notes); err != nil {
		return err
	}
	file, err := output.Create(t.path, 0o600)
	if err != nil {
		return err
	}
	defer file.Abort()
	if err := shard.Write(ctx, file, t.header, c.sets, c.edges); err != nil {
		return err
	}
	return file.Commit()
}

// digest stands for a value of strings, numbers and their like.
func digest(value any) string {
	content, _ := json.Marshal(value) // those always encode
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

// savedAt adds up when a file, or all in a folder, was last written. It is never the same twice for a pipe.
func savedAt(path string) (sum int64) {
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
