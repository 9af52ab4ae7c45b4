package bloomlink

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bloomlink/bloomlink/internal/evaluate"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/review"
	"github.com/bloomlink/bloomlink/internal/sys/output"
	"github.com/bloomlink/bloomlink/internal/table"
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
		return nil, fmt.Errorf("%w: a sample has from 1 to %d pairs, not %d", ErrOption, MaxReviewSample, r.Sample)
	case r.Labels == "":
		return nil, fmt.Errorf("%w: a review needs a file for its labels", ErrOption)
	}
	if format, err := FormatOf(r.Labels); err != nil || format != (Format{}) {
		return nil, fmt.Errorf("%w: review adds lines of CSV to its labels, but %s is named as another format; give --labels a name that ends in .csv", ErrOption, r.Labels)
	}
	if err := output.Check([]string{r.Labels}, []string{links, a, b, options.Config}); err != nil {
		return nil, err
	}
	file, err := evaluate.OpenListing(links)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sample, err := drawForReview(ctx, file, r)
	if err != nil {
		return nil, err
	}
	if len(sample.Pairs) == 0 {
		return nil, fmt.Errorf("%s has no pairs to review; link --candidates also lists pairs that are not links", file.Path)
	}
	j, err := open(ctx, []string{a, b}, options)
	if err != nil {
		return nil, err
	}
	defer j.close()
	var values [2]map[string][]review.Value
	var names [2]string
	for side, reader := range j.readers {
		if j.schema.Files[side].ID() < 0 && strings.Join(file.Header, ",") == "id_a,id_b,score" {
			return nil, fmt.Errorf("%s: links of CLKs number rows from 0, but those of %s go from 1, so the wrong rows would show; add 1 to each id, and rename score to probability", file.Path, reader.File.Path)
		}
		if values[side], err = j.sampledValues(side, sample.Pairs); err != nil {
			return nil, err
		}
		names[side] = filepath.Base(reader.File.Path)
	}
	for i, pair := range sample.Pairs {
		sample.Pairs[i].Fields = review.Compare(j.schema.Fields, values[0][pair.IDs[0]], values[1][pair.IDs[1]], r.Masked)
	}
	session, err := review.Open(r.Labels, sample, names, r.Masked)
	if err != nil {
		return nil, err
	}
	return &Review{session}, nil
}

func drawForReview(ctx context.Context, links *evaluate.Listing, r ReviewOptions) (review.Sample, error) {
	candidates := func(each func(review.Candidate)) error {
		return links.EachPair(ctx, func(a, b []byte, pair evaluate.Pair, _ table.Line) error {
			each(review.Candidate{IDs: [2]string{string(a), string(b)}, Score: pair.Score, Linked: pair.Linked})
			return nil
		})
	}
	switch {
	case !r.Doubtful:
		return review.Draw(candidates, r.Sample)
	case links.ScoreName == "probability":
		return review.Doubtful(candidates, r.Sample, 0.5)
	}
	// A score has no even odds, so doubt is greatest around the weakest link.
	weakest := 1.0
	err := candidates(func(c review.Candidate) {
		if c.Linked {
			weakest = math.Min(weakest, c.Score)
		}
	})
	if err != nil {
		return review.Sample{}, err
	}
	return review.Doubtful(candidates, r.Sample, weakest)
}

// sampledValues streams one file, and keeps the rows that the pairs name.
func (j *job) sampledValues(side int, pairs []review.Pair) (map[string][]review.Value, error) {
	values := map[string][]review.Value{}
	for _, pair := range pairs {
		values[pair.IDs[side]] = nil
	}
	file, column, cleaner := j.readers[side].File, j.schema.Files[side].ID(), clean.NewCleaner(j.schema, side)
	var number int64
	var digits [20]byte
	err := file.EachRow(j.pool.Context, func(cells [][]byte, line table.Line) error {
		var id []byte
		if number++; column >= 0 && len(cells[column]) > 0 {
			id = cells[column]
		} else {
			id = strconv.AppendInt(digits[:0], number, 10)
		}
		if known, wanted := values[string(id)]; known != nil {
			return fmt.Errorf("%s: the id %q comes twice, so a link to it could mean either row; make the ids unique", line, id)
		} else if wanted {
			values[string(id)] = review.Values(j.schema, side, cleaner, cells)
		}
		return nil
	})
	for _, pair := range pairs {
		if id := pair.IDs[side]; values[id] == nil {
			return nil, cmp.Or(err, fmt.Errorf("%s has no row with the id %q; give the files that were linked, in the same order and with the same --config", file.Path, id))
		}
	}
	return values, err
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
