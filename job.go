package bloomlink

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bloomlink/bloomlink/internal/parallel"
	"github.com/bloomlink/bloomlink/internal/rows"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/table"
)

// MaxRows is the most rows that one file may have.
const MaxRows = 1_000_000_000

// job is one run over one file or two.
type job struct {
	Options
	pool    parallel.Pool
	started time.Time
	readers []*rows.Reader
	schema  *schema.Schema
	// The smaller file is held in memory, and the other is streamed past it.
	held, probing *rows.Reader
}

// open opens the files and works out their schema. The caller must close the job.
func open(ctx context.Context, paths []string, options Options) (_ *job, err error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	if len(paths) != 1 && len(paths) != 2 {
		return nil, fmt.Errorf("%w: a job takes one file or two, not %d", ErrOption, len(paths))
	}
	j := &job{Options: options, pool: parallel.Pool{Context: ctx, Workers: runtime.GOMAXPROCS(0)}, started: time.Now()}
	if options.Threads > 0 {
		j.pool.Workers = min(options.Threads, 4*runtime.NumCPU())
	}
	defer func() {
		if err != nil {
			j.close()
		}
	}()
	var config *schema.Config
	if options.Config != "" {
		if config, err = schema.LoadConfig(options.Config); err != nil {
			return nil, err
		}
	}
	var samples []schema.Sample
	for side, path := range paths {
		file, err := table.Open(path, table.Options{Encoding: options.Encoding})
		if err != nil {
			return nil, err
		}
		reader, sample := &rows.Reader{File: file, Side: side}, schema.Sample{Path: file.Path, Header: file.Header}
		j.readers = append(j.readers, reader)
		if reader.Rows, sample.Rows, err = rows.Survey(j.pool, file); err != nil {
			return nil, err
		}
		if reader.Rows > MaxRows {
			return nil, fmt.Errorf("%s: has %d rows, and the limit is %d; split it", file.Path, reader.Rows, MaxRows)
		}
		samples = append(samples, sample)
	}
	if j.schema, err = schema.Infer(samples, config); err != nil {
		return nil, err
	}
	for _, reader := range j.readers {
		reader.Schema = j.schema
	}
	if j.held, j.probing = j.readers[len(paths)-1], j.readers[0]; j.probing.Rows < j.held.Rows {
		j.held, j.probing = j.probing, j.held
	}
	return j, j.findKept()
}

func (j *job) close() {
	for _, reader := range j.readers {
		_ = reader.File.Close() // only read from
	}
}

func (j *job) within() bool { return len(j.readers) == 1 }

func (j *job) findKept() error {
	for _, name := range j.Keep {
		var headers []string
		found := false
		for _, r := range j.readers {
			headers = append(headers, r.File.Path+" has "+strings.Join(r.File.Header, ", "))
			column := r.File.Column(name)
			if found = found || column >= 0; column >= 0 && !slices.Contains(r.Keep, column) {
				r.Keep = append(r.Keep, column)
			}
		}
		if !found {
			return fmt.Errorf("there is no column %q to keep; %s", name, strings.Join(headers, " and "))
		}
	}
	return nil
}

// step announces a step of the job and returns the function that advances it.
func (j *job) step(name, unit string, total int) func(done int) {
	if j.Progress == nil {
		return func(int) {}
	}
	var mutex sync.Mutex
	progress := Progress{Step: name, Unit: unit, Total: int64(total)}
	j.Progress(progress)
	return func(done int) {
		mutex.Lock()
		defer mutex.Unlock()
		progress.Done += int64(done)
		j.Progress(progress)
	}
}

// Inspect returns what is made of each column of one file or two, as a TOML
// file that can be edited and given as [Options.Config].
func Inspect(ctx context.Context, paths []string, options Options) ([]byte, error) {
	j, err := open(ctx, paths, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	return j.schema.TOML(), nil
}
