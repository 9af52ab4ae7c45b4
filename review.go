package bloomlink

import (
	"cmp"
	"context"

	"github.com/bloomlink/bloomlink/internal/jobkind"
	"github.com/bloomlink/bloomlink/internal/register"
	"github.com/bloomlink/bloomlink/internal/review"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/sys/output"
)

// MaxReviewSample is the most pairs or people in one review.
const MaxReviewSample = 10_000

// ReviewOptions says which pairs or people a clerical review shows, and how.
type ReviewOptions struct {
	// Labels is the path of the file that the decisions are added to.
	Labels string
	// Sample is the most pairs or people to show. A drawn pair that is judged unsure is replaced by another.
	Sample int
	// Doubtful picks those that are hardest to decide, in place of a random sample.
	Doubtful bool
	// Masked sends the browser no ids, and no characters but a few that differ.
	Masked bool
}

// Review is a clerical review in a browser.
type Review struct{ session *review.Session }

// ReviewSummary says how far a review has come.
type ReviewSummary struct {
	// One of Pairs and People counts what there is to judge, and the other is zero.
	Pairs, People int
	// Of people, Match counts those who were left as they were, and Not those who were changed.
	Match, Not, Unsure int
	// Precision is that of the links, and Low and High are its 95% interval. They are set only if Estimated.
	Estimated            bool
	Precision, Low, High float64
}

// OpenReview starts or resumes the review of the links between a and b. The caller must close it.
func OpenReview(ctx context.Context, links, a, b string, r ReviewOptions, options Options) (*Review, error) {
	return OpenReviewOf(ctx, links, []string{a, b}, r, options)
}

// OpenReviewOf is [OpenReview] for a file of either links or clusters. The paths are those of the job that wrote it.
func OpenReviewOf(ctx context.Context, result string, paths []string, r ReviewOptions, o Options) (*Review, error) {
	if err := r.check(append([]string{result, o.Config}, paths...)); err != nil {
		return nil, err
	}
	file, t, err := o.openResult(ctx, result, paths)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	defer t.Close()
	sample, err := review.Choose(t.Job.Pool, file, t.Files(), r.Sample, r.Doubtful)
	if err != nil {
		return nil, err
	}
	return r.start(ctx, sample, t)
}

// OpenRegisterReview starts or resumes a review of the people of a register. It changes nothing
// there: give the labels to [DecideInRegister]. The caller must close it.
func OpenRegisterReview(ctx context.Context, dir string, r ReviewOptions, options Options) (*Review, error) {
	j, err := options.start(ctx, jobkind.OfRegister, jobkind.OfStoredRows)
	if err = cmp.Or(err, r.check([]string{dir})); err != nil {
		return nil, err
	}
	opened, err := register.Open(dir)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	t, err := opened.Tables(j)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	sample, err := review.ChooseInRegister(j.Pool, opened, t.Files(), r.Sample, r.Doubtful)
	if err != nil {
		return nil, err
	}
	return r.start(ctx, sample, t)
}

func (r ReviewOptions) check(inputs []string) error {
	switch {
	case r.Sample < 1 || r.Sample > MaxReviewSample:
		return fault.Option("a sample has from 1 to %d pairs or people, not %d", MaxReviewSample, r.Sample)
	case r.Labels == "":
		return fault.Option("a review needs a file for its labels")
	}
	if format, err := FormatOf(r.Labels); err != nil || format != (Format{}) {
		return fault.Option("review adds lines of CSV to its labels, but %s is named as another format; "+
			"give ReviewOptions.Labels a name that ends in .csv", r.Labels)
	}
	return output.Check([]string{r.Labels}, inputs)
}

func (r ReviewOptions) start(ctx context.Context, sample review.Sample, t *source.Tables) (*Review, error) {
	session, err := review.Start(ctx, sample, t.Files(), r.Labels, r.Masked)
	if err != nil {
		return nil, err
	}
	return &Review{session}, nil
}

// Serve serves the page on a port of 127.0.0.1, or on a free one for 0, until the
// context ends. It tells ready the page's address. Whoever knows that can see the records.
func (r *Review) Serve(ctx context.Context, port int, ready func(url string)) error {
	return r.session.Serve(ctx, port, ready)
}

// Dropped returns the unfinished last line that a crash left in the labels, if there was one.
func (r *Review) Dropped() string { return r.session.Dropped() }

// Summary counts the decisions so far, with those of earlier runs.
func (r *Review) Summary() ReviewSummary { return ReviewSummary(r.session.Summary()) }

// Close lets another review use the labels.
func (r *Review) Close() { r.session.Close() }
