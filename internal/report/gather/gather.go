// Package gather collects the figures of a job's report from its inputs and its result.
package gather

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"

	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
)

// Reporter gathers, while a job runs, what only its report needs.
type Reporter struct {
	job *job.Job
	// Both have an entry for each source. Encoded files have no profiles.
	checksums []func() (string, error)
	profiles  []*profile
	stops     []func()
}

// WatchTables begins to hash the tables and to describe their rows. The caller must stop it before closing them.
func WatchTables(t *source.Tables, biasBy []string) (*Reporter, error) {
	asked, err := t.FindColumns(biasBy, "to check for bias")
	if err != nil {
		return nil, err
	}
	r := &Reporter{job: t.Job}
	for i, reader := range t.Readers {
		variables, err := chooseVariables(reader, t.Samples[i], asked[i])
		if err != nil {
			return nil, err
		}
		r.profiles = append(r.profiles, newProfile(reader, variables))
	}
	for i, reader := range t.Readers {
		reader.Watch = r.profiles[i].watch
		r.startChecksum(reader.File.Bytes())
	}
	return r, nil
}

// WatchEncoded begins to hash sealed files or CLKs. The caller must stop it.
func WatchEncoded(j *job.Job, paths []string) (*Reporter, error) {
	r := &Reporter{job: j}
	for _, path := range paths {
		if !isRegular(path) {
			r.Stop()
			return nil, fmt.Errorf("%s: a report needs the checksum of an encoded file, "+
				"and a pipe cannot be read twice; save it first", path)
		}
		file, err := os.Open(path)
		if err != nil {
			r.Stop()
			return nil, err
		}
		r.startChecksum(file)
		r.stops = append(r.stops, func() { _ = file.Close() }) // only read from
	}
	return r, nil
}

// Stop ends the hashing.
func (r *Reporter) Stop() {
	for _, stop := range r.stops {
		stop()
	}
}

// startChecksum hashes the next source alongside the job, or after it if there is one thread.
func (r *Reporter) startChecksum(content io.Reader) {
	ctx, cancel := context.WithCancel(r.job.Pool.Context)
	sum := sync.OnceValues(func() (string, error) { return checksum(ctx, content) })
	if r.job.Pool.Workers > 1 {
		go sum()
	}
	r.checksums = append(r.checksums, sum)
	r.stops = append(r.stops, func() {
		cancel()
		_, _ = sum() // only waits
	})
}

func checksum(ctx context.Context, content io.Reader) (string, error) {
	hash, buffer := sha256.New(), make([]byte, 256<<10)
	for ctx.Err() == nil {
		if n, err := io.CopyBuffer(hash, io.LimitReader(content, 16<<20), buffer); n == 0 || err != nil {
			return fmt.Sprintf("%x", hash.Sum(nil)), err
		}
	}
	return "", ctx.Err()
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Cite names a small input, with its checksum unless it was a pipe.
func Cite(path string) string {
	name := filepath.Base(path)
	if !isRegular(path) {
		return name
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return name
	}
	return fmt.Sprintf("%s (SHA-256 %x)", name, sha256.Sum256(content))
}

// version returns the version of this module, be it the program or a library in another.
func version() string {
	const unknown = "(development version)"
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return unknown
	}
	for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if module.Path == "github.com/bloomlink/bloomlink" && module.Version != "(devel)" {
			return cmp.Or(module.Version, unknown)
		}
	}
	return unknown
}
