package review

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/bloomlink/bloomlink/internal/binding"
	"github.com/bloomlink/bloomlink/internal/evaluate"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/register"
	"github.com/bloomlink/bloomlink/internal/sys/parallel"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Choose returns up to n cases from a file of links or of clusters: the most doubtful, or else a random sample.
func Choose(pool parallel.Pool, result *table.File, files binding.Files, n int, doubtful bool) (Sample, error) {
	if clusters := linkfile.ClustersOf(result); clusters != nil {
		g, err := readGrouping(pool.Context, clusters, files.Sources)
		if err != nil {
			return Sample{}, err
		}
		return choosePeople(pool, g, result.Path, files, n, doubtful)
	}
	links, err := linkfile.LinksOf(result)
	if err != nil {
		return Sample{}, err
	}
	if files.Sources != nil {
		return Sample{}, fmt.Errorf("%s: these are links; give the two files that were linked, not %d",
			result.Path, len(files.Sources))
	}
	return choosePairs(pool.Context, links, n, doubtful)
}

// ChooseInRegister is Choose for the people of a register, whose tables are the files.
func ChooseInRegister(
	pool parallel.Pool, r *register.Register, files binding.Files, n int, doubtful bool,
) (Sample, error) {
	g, err := groupingOf(pool.Context, r, files.Sources)
	if err != nil {
		return Sample{}, err
	}
	return choosePeople(pool, g, r.Files().Dir, files, n, doubtful)
}

// Start starts or resumes the review of a sample, with its rows read from the files that it was made from.
// The caller must close the session.
func Start(ctx context.Context, sample Sample, files binding.Files, labelsPath string, masked bool) (*Session, error) {
	for _, file := range files.Readers {
		if sample.ofCLKs && file.IDColumn() < 0 {
			return nil, fmt.Errorf("%s: links of CLKs number rows from 0, but those of %s go from 1, "+
				"so the wrong rows would show; add 1 to each id, and rename score to probability",
				sample.witnesses.Path, file.File.Path)
		}
	}
	headers := plainHeaders
	if files.Sources != nil {
		if headers = sourcedHeaders; len(files.Sources) == 1 {
			headers = slices.Concat(sourcedHeaders, plainHeaders)
		}
	}
	j, err := openJournal(labelsPath, headers)
	if err != nil {
		return nil, err
	}
	s := &Session{
		sample: sample, files: files, cleaners: files.NewCleaners(), headings: headings(files), masked: masked,
		journal: j, turn: 1, estimates: map[string]evaluate.Estimate{},
	}
	if err := s.readRows(ctx); err != nil {
		j.close()
		return nil, err
	}
	if s.dropped, err = j.mend(); err != nil {
		j.close()
		return nil, err
	}
	return s, nil
}

// readRows reads the rows of the sample and of the labels, and makes sure that both are about these files.
func (s *Session) readRows(ctx context.Context) (err error) {
	shown, labelled := s.sample.rows(), s.files.Labelled(s.journal.labels)
	if s.cells, err = s.files.Read(ctx, slices.Concat(shown, labelled, s.sample.witnesses.Rows())); err != nil {
		return err
	}
	if err := checkFound(s.files, shown, s.cells); err != nil {
		return err
	}
	if err := s.files.VerifyResult(s.sample.witnesses, s.cells); err != nil {
		return err
	}
	const remedy = "name another file with ReviewOptions.Labels"
	for _, label := range s.journal.labels {
		if label.Stratum != "" && len(s.sample.Strata) > 0 && s.stratumOf(label) < 0 {
			return fmt.Errorf("%s: this pair was drawn from other links, and two samples do not mix; %s",
				label.Line, remedy)
		}
		// The labels of people may be a standing file, with rows of other jobs.
		pair := s.files.RowsOf(label)
		if err := checkFound(s.files, pair[:], s.cells); err != nil && !s.sample.ofPeople {
			return fmt.Errorf("%s: these files lack a row of this pair, so it is from another linkage; %s",
				label.Line, remedy)
		}
	}
	if err := s.files.VerifyLabels(s.journal.labels, s.cells); err != nil {
		return fmt.Errorf("%w; for a new review, %s", err, remedy)
	}
	return nil
}

// rows returns all that may be shown.
func (s *Sample) rows() (named []binding.Row) {
	all := slices.Clone(s.Cases)
	for _, stratum := range s.Strata {
		all = append(all, s.reserves[stratum]...)
	}
	for _, c := range all {
		named = append(named, c.Rows...)
	}
	return named
}

func checkFound(files binding.Files, wanted []binding.Row, cells binding.Cells) error {
	for _, row := range wanted {
		if row.File >= 0 && cells[row] == nil {
			return fmt.Errorf("%s has no row with the id %q; "+
				"give the files of the job, in the same order and with the same Options.Config",
				files.Readers[row.File].File.Path, row.ID)
		}
	}
	return nil
}

// headings names the files so that no two read alike.
func headings(files binding.Files) []string {
	if files.Sources != nil {
		return files.Sources
	}
	a, b := files.Readers[0].File.Path, files.Readers[1].File.Path
	if a == b {
		return []string{"A: " + filepath.Base(a), "B: " + filepath.Base(b)}
	}
	// Each keeps the end of its path, from the last part in which they differ.
	var ends [2]string
	for ends[0] == ends[1] && (a != filepath.Dir(a) || b != filepath.Dir(b)) {
		ends = [2]string{filepath.Join(filepath.Base(a), ends[0]), filepath.Join(filepath.Base(b), ends[1])}
		a, b = filepath.Dir(a), filepath.Dir(b)
	}
	return ends[:]
}
