package bloomlink

import (
	"fmt"
	"io"

	"github.com/bloomlink/bloomlink/internal/resolve"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

// Options adjusts a job. The zero value is right for most.
type Options struct {
	// Config is the path of a TOML file, in the form that [Inspect] returns,
	// that overrides what is made of the columns.
	Config string
	// Encoding names the encoding of text files that are not UTF-8, such as "windows-1252".
	Encoding string
	// Sheet names the sheet to read from a workbook that has several tables.
	Sheet string
	// EncodingB and SheetB, if set, serve B, and leave Encoding and Sheet to A.
	EncodingB, SheetB string
	// Method is how [Link] decides. Empty means [Probabilistic].
	Method Method
	// Model, if set, is used in place of training.
	Model *Model
	// Threshold is the least probability of a link. Zero means 0.5. Under [CIDACS] it is the least score, and zero means 0.896.
	Threshold float64
	// Precision, if set, raises the threshold until that share of the links is expected to be true.
	Precision float64
	// Cardinality declares which files may have several rows for one person. Empty means that it is detected.
	Cardinality Cardinality
	// Labels is the path of a review's decisions. [Link] obeys them, and corrects its other probabilities by them.
	Labels string
	// Candidates makes [Link] also list the best candidate of each unlinked row of the smaller file.
	Candidates bool
	// Keep names columns to carry into the result, from whichever file has them.
	Keep []string
	// Report, if set, is where [Link] and [Dedupe] write an HTML page that accounts for the job without names or ids.
	Report io.Writer
	// BiasBy names columns by which the Report also compares linked rows with unlinked ones.
	BiasBy []string
	// Threads is the most cores to use. Zero means all. It never changes the result.
	Threads int
	// Memory is the most bytes that the job should take. What does not fit goes to
	// temporary files. Zero means half of what the machine or container has. It never changes the result.
	Memory int64
	// Progress, if set, is told how the job advances. Calls do not overlap.
	Progress func(Progress)
	// Unlinked, if set, is called by [Link] for each row without a link: A's
	// in their order, then B's. An error ends the job.
	Unlinked func(Unlinked) error
}

// Cardinality says how many rows of A and of B one person may have.
type Cardinality string

// The cardinalities.
const (
	OneToOne   Cardinality = "1:1"
	OneToMany  Cardinality = "1:n"
	ManyToOne  Cardinality = "n:1"
	ManyToMany Cardinality = "n:n"
)

// Progress says how far a step of the job has come.
type Progress struct {
	Step string
	// Unit is "rows" or "pairs".
	Unit        string
	Done, Total int64
}

// ErrOption marks an error in the Options themselves, as opposed to the data.
var ErrOption = fault.ErrOption

func (o *Options) check() error {
	switch {
	case !(o.Threshold >= 0 && o.Threshold <= 1):
		return fmt.Errorf("%w: the threshold is a %s, so it must lie between 0 and 1, not at %v", ErrOption, o.Method.measure(), o.Threshold)
	case !(o.Precision >= 0 && o.Precision < 1):
		return fmt.Errorf("%w: the precision must lie between 0 and 1, such as 0.999, not at %v", ErrOption, o.Precision)
	case o.Threshold > 0 && o.Precision > 0:
		return fmt.Errorf("%w: the precision picks the threshold, so give only one of them", ErrOption)
	case o.Memory < 0 || o.Memory > 0 && o.Memory < 1<<20:
		return fmt.Errorf("%w: %d bytes of memory are too few; give at least 1MiB, such as 4GiB", ErrOption, o.Memory)
	case len(o.BiasBy) > 0 && o.Report == nil:
		return fmt.Errorf("%w: the check for bias is part of the report; ask for one with --report", ErrOption)
	case o.Threads < 0:
		return fmt.Errorf("%w: the number of threads cannot be negative", ErrOption)
	}
	switch o.Cardinality {
	case "", OneToOne, OneToMany, ManyToOne, ManyToMany:
		return o.checkMethod()
	}
	return fmt.Errorf("%w: the cardinality must be 1:1, 1:n, n:1 or n:n, not %q", ErrOption, o.Cardinality)
}

// MemoryBudget returns [Options.Memory], or its default.
func (o *Options) MemoryBudget() int64 {
	if o.Memory == 0 {
		return memory.DefaultBudget()
	}
	return o.Memory
}

func (o *Options) cutoff() resolve.Cutoff {
	if o.Threshold == 0 {
		return resolve.Cutoff{Threshold: 0.5, Precision: o.Precision}
	}
	return resolve.Cutoff{Threshold: o.Threshold}
}

// repeats returns what the cardinality declares of file 0 or 1.
func (c Cardinality) repeats(file int) resolve.Repeats {
	switch {
	case c == "":
		return resolve.RepeatsUnknown
	case c[2*file] == '1':
		return resolve.RepeatsNone
	}
	return resolve.RepeatsSome
}
