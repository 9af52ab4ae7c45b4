// Package engine is the one pipeline. A [Supplier] finds candidate pairs, a
// [Decider] turns them into a [Result], and each [Consumer] then sees that.
//
//	tables and indexes   package pairing          the model   package probabilistic
//	sealed files         package private/linker   the score   package cidacs
//	merged shards        package shard
package engine

import "github.com/bloomlink/bloomlink/internal/sys/job"

// Supplier finds the pairs that are worth comparing.
type Supplier interface {
	// Need returns about how many bytes the whole job takes.
	Need() int64
	Candidates(Request) (*Candidates, error)
}

// Decider says which candidates are one person.
type Decider interface {
	Request() Request
	Decide(*Candidates) (*Result, error)
}

// Consumer does something with a result while its [Workings] are at hand.
type Consumer func(*Result) error

// Request is what the user of the candidates asks of their supplier.
type Request struct {
	// TrainingOnly spares the supplier whatever training does not look at.
	TrainingOnly bool
	// AllFields keeps the fields that say little of the person.
	AllFields bool
	// Leniency lowers the least screen weight of a candidate, in half bits.
	Leniency int32
	// Pins are pairs whose rows must be kept, whether or not they are candidates.
	Pins []Pin
}

// Pin is a pair of rows that the user named.
type Pin struct {
	// IDs has one for each source.
	IDs []string
	// Where starts a message about the pair. It may be empty.
	Where string
}

// Supply gets the candidates and hands them to use, all within the job's budget of memory.
func Supply(j *job.Job, supplier Supplier, request Request, use func(*Candidates) error) error {
	return j.WithinBudget(supplier.Need(), func() error {
		c, err := supplier.Candidates(request)
		if err != nil {
			return err
		}
		return use(c)
	})
}

// Run runs the whole pipeline.
func Run(j *job.Job, supplier Supplier, decider Decider, consumers ...Consumer) (*Result, error) {
	var r *Result
	err := Supply(j, supplier, decider.Request(), func(c *Candidates) (err error) {
		if r, err = decider.Decide(c); err != nil {
			return err
		}
		r.finish(j, c)
		for _, consume := range consumers {
			if err := consume(r); err != nil {
				return err
			}
		}
		return j.Pool.Context.Err()
	})
	if err != nil {
		return nil, err
	}
	r.Workings = Workings{} // they are large, and the caller may keep the result for long
	return r, nil
}
