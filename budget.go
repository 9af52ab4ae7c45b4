package bloomlink

import (
	"context"
	"errors"

	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// budget is spend for a job on tables.
func (j *job) budget() (explain func(*error)) {
	// Besides its text, a held row takes a sketch, keys and a place among the
	// others. About as many probing rows again are kept, or more of a much larger file.
	const heldRow, keptRow = 270, 80
	kept := int64(min(j.probing.Rows, j.held.Rows+j.probing.Rows/12))
	if j.within() {
		kept = 0
	}
	return j.spend(j.held.File.Size + heldRow*int64(j.held.Rows) + kept*(keptRow+j.probing.File.Size/int64(max(j.probing.Rows, 1))))
}

// spend gives a job that needs so many bytes its memory. The function that it returns
// must see the job's error last, since a full disk reaches the job as a cancelled context.
func (j *job) spend(need int64) (explain func(*error)) {
	ctx, cancel := context.WithCancelCause(j.pool.Context)
	j.pool.Context, j.pool.Space = ctx, memory.NewSpace(j.MemoryBudget(), cancel)
	j.pool.Space.Tight = need > j.pool.Space.Room()
	return func(err *error) {
		if errors.Is(*err, context.Canceled) {
			*err = context.Cause(ctx)
		}
		cancel(nil)
	}
}
