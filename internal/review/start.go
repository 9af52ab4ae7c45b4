package review

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/record/rows"
	"github.com/bloomlink/bloomlink/internal/sys/intern"
)

// Choose returns up to n pairs from a file of links: the most doubtful, or else a sample stratified by score.
func Choose(ctx context.Context, path string, n int, doubtful bool) (Sample, error) {
	file, err := linkfile.OpenLinks(path)
	if err != nil {
		return Sample{}, err
	}
	defer file.Close()
	links := func(each func(linkfile.Link)) error {
		return file.Each(ctx, nil, func(link linkfile.Link) error {
			each(link)
			return nil
		})
	}
	var sample Sample
	switch {
	case !doubtful:
		sample, err = stratified(links, n)
	case file.ScoreName == "probability":
		sample, err = nearest(links, n, 0.5)
	default:
		sample, err = nearestWeakestLink(links, n)
	}
	if err == nil && len(sample.Pairs) == 0 {
		err = fmt.Errorf("%s has no pairs to review; a link with Options.Candidates also lists pairs that are "+
			"not links", file.Path)
	}
	sample.linksPath, sample.ofCLKs = file.Path, file.OfCLKs()
	return sample, err
}

// Start starts or resumes the review of a sample, with its rows read from the files that were linked.
// The caller must close the session.
func Start(ctx context.Context, sample Sample, files []*rows.Reader, labelsPath string, masked bool) (*Session, error) {
	var values [2]map[string][]Value
	var names [2]string
	for side, file := range files {
		if sample.ofCLKs && file.IDColumn() < 0 {
			return nil, fmt.Errorf("%s: links of CLKs number rows from 0, but those of %s go from 1, "+
				"so the wrong rows would show; add 1 to each id, and rename score to probability",
				sample.linksPath, file.File.Path)
		}
		var err error
		if values[side], err = readValues(ctx, file, sample.Pairs); err != nil {
			return nil, err
		}
		names[side] = filepath.Base(file.File.Path)
	}
	fields := files[0].Schema.Fields
	for i, pair := range sample.Pairs {
		sample.Pairs[i].Fields = Compare(fields, values[0][pair.IDs[0]], values[1][pair.IDs[1]], masked)
	}
	return newSession(labelsPath, sample, names, masked)
}

// readValues returns, by id, the values of the rows of one file that the pairs name.
func readValues(ctx context.Context, file *rows.Reader, pairs []Pair) (map[string][]Value, error) {
	var ids intern.Table
	for _, pair := range pairs {
		ids.Number([]byte(pair.IDs[file.Side]))
	}
	values := map[string][]Value{}
	cleaner := clean.NewCleaner(file.Schema, file.Side)
	err := file.FindIDs(ctx, &ids, nil, func(number int32, cells [][]byte) {
		values[string(ids.Key(number))] = Values(file.Schema, file.Side, cleaner, cells)
	})
	if err != nil {
		return nil, err
	}
	for _, pair := range pairs {
		if id := pair.IDs[file.Side]; values[id] == nil {
			return nil, fmt.Errorf("%s has no row with the id %q; "+
				"give the files that were linked, in the same order and with the same Options.Config",
				file.File.Path, id)
		}
	}
	return values, nil
}
