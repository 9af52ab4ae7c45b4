package bloomlink

import (
	"context"

	"github.com/bloomlink/bloomlink/internal/review"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/sys/output"
)

// MaxReviewSample is the most pairs in one review.
const MaxReviewSample = 10_000

// ReviewOptions says which pairs a clerical review shows, and how.
type ReviewOptions struct {
	// Labels is the path of the file that the decisions are added to.
	Labels string
	// Sample is the most pairs to show.
	Sample int
	// Doubtful picks the pairs that are hardest to decide, in place of a sample stratified by score.
	Doubtful bool
	// Masked sends the browser no ids, and no characters but those that differ.
	Masked bool
}

// Review is a clerical review in a browser.
type Review struct{ session *review.Session }

// ReviewSummary says how far a review has come.
type ReviewSummary struct {
	Pairs, Match, Not, Unsure int
	// Precision is that of the links, and Low and High are its 95% interval. They are set only if Estimated.
	Estimated            bool
	Precision, Low, High float64
}

// OpenReview starts or resumes the review of the links between a and b. The caller must close it.
func OpenReview(ctx context.Context, links, a, b string, r ReviewOptions, options Options) (*Review, error) {
	switch {
	case r.Sample < 1 || r.Sample > MaxReviewSample:
		return nil, fault.Option("a sample has from 1 to %d pairs, not %d", MaxReviewSample, r.Sample)
	case r.Labels == "":
		return nil, fault.Option("a review needs a file for its labels")
	}
	if format, err := FormatOf(r.Labels); err != nil || format != (Format{}) {
		return nil, fault.Option("review adds lines of CSV to its labels, but %s is named as another format; "+
			"give ReviewOptions.Labels a name that ends in .csv", r.Labels)
	}
	if err := output.Check([]string{r.Labels}, []string{links, a, b, options.Config}); err != nil {
		return nil, err
	}
	sample, err := review.Choose(ctx, links, r.Sample, r.Doubtful)
	if err != nil {
		return nil, err
	}
	t, err := options.open(ctx, []string{a, b})
	if err != nil {
		return nil, err
	}
	defer t.Close()
	session, err := review.Start(ctx, sample, t.Readers, r.Labels, r.Masked)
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
func (r *Review) Dropped() string { return r.session.Torn() }

// Summary counts the decisions so far, with those of earlier runs.
func (r *Review) Summary() ReviewSummary {
	state := r.session.State()
	s := ReviewSummary{Pairs: state.Total, Match: state.Match, Not: state.Not, Unsure: state.Unsure}
	s.Estimated = len(state.Trend) > 0
	if s.Estimated {
		now := state.Trend[len(state.Trend)-1]
		s.Precision, s.Low, s.High = now.Value, now.Low, now.High
	}
	return s
}

// Close lets another review use the labels.
func (r *Review) Close() { r.session.Close() }
