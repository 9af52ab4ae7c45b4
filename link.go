package bloomlink

import (
	"context"
	"io"
	"slices"

	"github.com/bloomlink/bloomlink/internal/cidacs"
	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/index"
	"github.com/bloomlink/bloomlink/internal/index/store"
	"github.com/bloomlink/bloomlink/internal/jobkind"
	"github.com/bloomlink/bloomlink/internal/pairing"
	"github.com/bloomlink/bloomlink/internal/probabilistic"
	"github.com/bloomlink/bloomlink/internal/register"
	"github.com/bloomlink/bloomlink/internal/report"
	"github.com/bloomlink/bloomlink/internal/report/gather"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
	"github.com/bloomlink/bloomlink/internal/trained"
)

// Link finds the rows of file a and file b that are the same person. Each is a table ("-" is standard
// input), an index or one of [Options.Sources], or both are files that [Encode] sealed: see [LinkSealed].
// If one is a register, its people take the place of its rows.
func Link(ctx context.Context, a, b string, options Options) (*Linkage, error) {
	link := options.linkTables
	if options.anySealed([]string{a, b}) {
		return LinkSealed(ctx, []string{a, b}, options)
	} else if options.isRegister(a) || options.isRegister(b) {
		link = options.linkRegister
	}
	r, err := link(ctx, []string{a, b})
	if err != nil {
		return nil, err
	}
	return &Linkage{Summary: newSummary(r), result: r}, nil
}

// Dedupe finds the rows of one file that are the same person. The path "-" is standard input.
func Dedupe(ctx context.Context, path string, options Options) (*Clusters, error) {
	return DedupeSources(ctx, []string{path}, options)
}

// DedupeSources groups the rows of up to 64 files into people. Each file is a source with its own columns,
// formats and rates of error, and a field is compared wherever two rows have it. Of one file, it is [Dedupe].
func DedupeSources(ctx context.Context, paths []string, options Options) (*Clusters, error) {
	t, err := options.open(ctx, paths, jobkind.PooledIf(len(paths) != 1, jobkind.ByModel)...)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	decider, err := options.labelledDecider(t)
	if err != nil {
		return nil, err
	}
	r, err := options.runOnTables(t, options.supplier(t), decider, nil)
	if err != nil {
		return nil, err
	}
	return &Clusters{Summary: newSummary(r), result: r}, nil
}

func (o *Options) linkTables(ctx context.Context, paths []string) (*engine.Result, error) {
	supplier, err := o.openPair(ctx, paths)
	if err != nil {
		return nil, err
	}
	defer supplier.Close()
	t := supplier.Tables
	var decider engine.Decider
	if o.Method == CIDACS {
		decider, err = cidacs.NewDecider(t, o.Threshold, o.Candidates)
	} else {
		decider, err = o.labelledDecider(t)
	}
	if err != nil {
		return nil, err
	}
	return o.runOnTables(t, supplier, decider, o.listUnlinked(t.Job))
}

// openPair opens the two tables of a link. The caller must close the supplier.
func (o *Options) openPair(ctx context.Context, paths []string, kinds ...jobkind.Kind) (*index.Supplier, error) {
	j, spec, err := o.startOnTables(ctx, paths, kinds...)
	if err != nil {
		return nil, err
	}
	// A report and a list of unlinked rows read every row, and CIDACS-RL takes fainter candidates.
	scan := o.Report != nil || o.Unlinked != nil || o.Method == CIDACS
	return index.OpenSupplier(j, spec, o.Model.unwrap(), scan)
}

func (o *Options) runOnTables(
	t *source.Tables, supplier engine.Supplier, d engine.Decider, consumers []engine.Consumer,
) (*engine.Result, error) {
	if o.Report != nil {
		reporter, err := gather.WatchTables(t, o.BiasBy)
		if err != nil {
			return nil, err
		}
		defer reporter.Stop()
		consumers = append(consumers, reporter.Consumer(o.Report, o.settings()))
	}
	return engine.Run(t.Job, supplier, d, consumers...)
}

func (o *Options) supplier(t *source.Tables) pairing.Supplier {
	return pairing.Supplier{Tables: t, Saved: o.Model.unwrap()}
}

func (o *Options) isRegister(path string) bool {
	_, inMemory := o.Sources[path]
	return !inMemory && store.IsRegister(path)
}

func (o *Options) linkRegister(ctx context.Context, paths []string) (*engine.Result, error) {
	j, spec, err := o.startOnTables(ctx, paths, jobkind.ToRegister)
	if err != nil {
		return nil, err
	}
	return register.Link(o.decider(j), spec, slices.IndexFunc(paths, o.isRegister), o.config)
}

// listUnlinked returns the consumer that calls [Options.Unlinked], if that is set.
func (o *Options) listUnlinked(j *job.Job) []engine.Consumer {
	if o.Unlinked == nil {
		return nil
	}
	each := func(u engine.Unlinked) error { return o.Unlinked(newUnlinked(u, o.Method)) }
	return []engine.Consumer{engine.ListUnlinked(j, each)}
}

// Explanation says why a pair of rows is or is not a link, or one person.
type Explanation struct {
	// Linked is true if it is. OfPeople is true if the explanation came from [ExplainPeople].
	Linked, OfPeople bool
	// Verdict says it in words, and Why gives the reason in a sentence.
	Verdict, Why string
	// Probability is zero for a link that the search did not find, or that has no chance.
	// For people it rests on the two rows alone, without their other rows, rivals or labels.
	Probability float64
	// Weight is the evidence against strangers, in bits, and the sum of the
	// fields' contributions. Relatives is how much of it they explain as well.
	Weight, Relatives float64
	Fields            []ExplainedField

	page *report.Page
}

// WriteReport writes one HTML page with the evidence as a waterfall.
// Unlike other reports it shows the rows' ids and values, so keep it private.
func (e *Explanation) WriteReport(w io.Writer) error { return e.page.Write(w) }

// ExplainedField is one field of a pair, as cleaned, and what it adds to the weight.
type ExplainedField struct {
	Name, A, B    string
	Contributions []Contribution
}

// Contribution is what one feature, which both rows have, adds to their weight.
type Contribution struct {
	// Feature is a field or a part of one, such as "name: surname".
	Feature string
	// Level says how the values relate, such as "same" or "one edit".
	Level string
	Bits  float64
}

// Explain runs the job that [Link] would, and explains one pair of its rows.
func Explain(ctx context.Context, a, b, idA, idB string, options Options) (*Explanation, error) {
	options.Keep = nil
	supplier, err := options.openPair(ctx, []string{a, b}, jobkind.ByModel)
	if err != nil {
		return nil, err
	}
	defer supplier.Close()
	decider, err := options.labelledDecider(supplier.Tables)
	if err != nil {
		return nil, err
	}
	e, err := decider.Explain(supplier, []string{idA, idB})
	return newExplanation(e, idA, idB), err
}

// ExplainPeople runs the job that [DedupeSources] would, and explains what became of two rows. The paths may also be
// one register, which is asked as it stands. A row is named as source:id, or by an id that only one source has.
func ExplainPeople(ctx context.Context, paths []string, rowA, rowB string, options Options) (*Explanation, error) {
	rows := [2]string{rowA, rowB}
	if len(paths) == 1 && options.isRegister(paths[0]) {
		j, r, err := options.readRegister(ctx, paths[0])
		if err != nil {
			return nil, err
		}
		defer r.Close()
		e, err := r.Explain(j, rows)
		return newExplanation(e, rowA, rowB), err
	}
	options.Keep = nil
	t, err := options.open(ctx, paths, jobkind.PooledIf(len(paths) != 1, jobkind.ByModel)...)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	decider, err := options.labelledDecider(t)
	if err != nil {
		return nil, err
	}
	e, err := decider.ExplainPeople(options.supplier(t), rows)
	return newExplanation(e, rowA, rowB), err
}

// newExplanation returns nil for nil.
func newExplanation(e *probabilistic.Explanation, idA, idB string) *Explanation {
	if e == nil {
		return nil
	}
	fields := convert(e.Fields, func(f probabilistic.ExplainedField) ExplainedField {
		return ExplainedField{f.Name, f.Values[0], f.Values[1], convert(f.Contributions, newContribution)}
	})
	return &Explanation{
		Linked: e.Linked, OfPeople: e.OfPeople, Verdict: e.Verdict(), Why: e.Why, Probability: e.Probability,
		Weight: e.Weight, Relatives: e.Relatives, Fields: fields, page: gather.ExplanationPage(e, []string{idA, idB}),
	}
}

func newContribution(c trained.Contribution) Contribution { return Contribution(c) }
