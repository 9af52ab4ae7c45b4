// Package job holds what every step of one run shares: its workers, its memory and its display of progress.
package job

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
)

// Progress says how far a step has come.
type Progress struct {
	Step        string
	Unit        string
	Done, Total int64
}

// Job is one run of a call.
type Job struct {
	Pool parallel.Pool
	// Memory is the budget in bytes.
	Memory int64
	// Progress may be nil. Calls to it do not overlap.
	Progress func(Progress)
	started  time.Time
}

// New starts a job. Zero threads means all cores.
func New(ctx context.Context, threads int, memory int64) *Job {
	workers := runtime.GOMAXPROCS(0)
	if threads > 0 {
		workers = min(threads, 4*runtime.NumCPU())
	}
	return &Job{Pool: parallel.Pool{Context: ctx, Workers: workers}, Memory: memory, started: time.Now()}
}

// Elapsed returns the time since the job started.
func (j *Job) Elapsed() time.Duration { return time.Since(j.started) }

// Step announces a step, and returns the function that advances it.
func (j *Job) Step(name, unit string, total int) func(done int) {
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

// WithinBudget runs work that needs about so many bytes. Meanwhile, the large
// arrays of the Pool that do not fit the budget go to temporary files.
func (j *Job) WithinBudget(need int64, work func() error) error {
	ctx, cancel := context.WithCancelCause(j.Pool.Context)
	defer cancel(nil)
	outer := j.Pool
	defer func() { j.Pool = outer }()
	j.Pool.Context, j.Pool.Space = ctx, memory.NewSpace(j.Memory, cancel)
	j.Pool.Space.Tight = need > j.Pool.Space.Room()
	err := work()
	if errors.Is(err, context.Canceled) {
		return context.Cause(ctx) // a full disk reaches the work as a cancelled context
	}
	return err
}
