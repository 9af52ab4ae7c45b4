package bloomlink

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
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
	config  *schema.Config
	schema  *schema.Schema
	// The smaller file is held in memory, and the other is streamed past it.
	held, probing *rows.Reader
	// heldSide is 0 if A is held and 1 if B is. It is set in jobs without readers too.
	heldSide int
	// onlyTrains is true if the job ends with its model, so that other candidates need not be found.
	onlyTrains bool
	pinned     pinned
	reporter   reporter
}

// open opens the files and works out their schema. The caller must close the job.
func open(ctx context.Context, paths []string, options Options) (*job, error) {
	j, err := newJob(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := j.open(paths); err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

// newJob returns a job that has no files yet.
func newJob(ctx context.Context, options Options) (_ *job, err error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	j := &job{Options: options, pool: parallel.Pool{Context: ctx, Workers: runtime.GOMAXPROCS(0)}, started: time.Now(), config: new(schema.Config)}
	if options.Threads > 0 {
		j.pool.Workers = min(options.Threads, 4*runtime.NumCPU())
	}
	if options.Config != "" {
		j.config, err = schema.LoadConfig(options.Config)
	}
	return j, err
}

// addReader opens the job's next file.
func (j *job) addReader(path string, reading table.Options) error {
	file, err := j.openTable(path, len(j.readers), reading)
	if err == nil {
		j.readers = append(j.readers, &rows.Reader{File: file, Side: len(j.readers)})
	}
	return err
}

// survey counts and samples the rows of a file.
func (j *job) survey(reader *rows.Reader) (sample schema.Sample, err error) {
	file := reader.File
	sample = schema.Sample{Path: file.Path, Header: file.Header}
	if reader.Rows, sample.Rows, err = rows.Survey(j.pool, file); err == nil && reader.Rows > MaxRows {
		err = fmt.Errorf("%s: has %d rows, and the limit is %d; split it", file.Path, reader.Rows, MaxRows)
	}
	return sample, err
}

func (j *job) open(paths []string) error {
	if len(paths) != 1 && len(paths) != 2 {
		return fmt.Errorf("%w: a job takes one file or two, not %d", ErrOption, len(paths))
	}
	for side, path := range paths {
		if err := j.addReader(path, j.reading(side, len(paths))); err != nil {
			return err
		}
	}
	if err := j.checkReading(j.tables()...); err != nil {
		return err
	}
	return j.infer()
}

func (j *job) tables() (files []*table.File) {
	for _, reader := range j.readers {
		files = append(files, reader.File)
	}
	return files
}

// infer surveys the files and works out their schema.
func (j *job) infer() (err error) {
	samples := make([]schema.Sample, len(j.readers))
	for side, reader := range j.readers {
		if samples[side], err = j.survey(reader); err != nil {
			return err
		}
	}
	inferred, err := schema.Infer(samples, j.config)
	if err == nil {
		err = j.adopt(inferred)
	}
	if err != nil {
		return err
	}
	return j.startReport(samples)
}

// adopt gives a schema to files whose rows are counted, and picks the one to hold.
func (j *job) adopt(s *schema.Schema) error {
	j.schema = s
	for _, reader := range j.readers {
		reader.Schema = s
	}
	j.held, j.probing = j.readers[len(j.readers)-1], j.readers[0]
	if j.probing.Rows < j.held.Rows {
		j.held, j.probing = j.probing, j.held
	}
	j.heldSide = j.held.Side
	return j.findKept()
}

func (j *job) close() {
	j.reporter.stop()
	for _, reader := range j.readers {
		reader.File.Close()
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
			found = found || column >= 0
			if column >= 0 && !slices.Contains(r.Keep, column) {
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
