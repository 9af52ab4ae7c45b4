package bloomlink

import (
	"context"
	"io"
	"strconv"
	"time"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/jobkind"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/private/dice"
	"github.com/bloomlink/bloomlink/internal/private/linker"
	"github.com/bloomlink/bloomlink/internal/private/owner"
	"github.com/bloomlink/bloomlink/internal/report/gather"
	"github.com/bloomlink/bloomlink/internal/result"
	"github.com/bloomlink/bloomlink/internal/sys/job"
)

// CLKEncoding accounts for a file that was encoded as CLKs.
type CLKEncoding struct {
	// File counts as Unusable the rows whose CLKs have no bit set.
	File FileSummary
	// Bits is the length of a CLK.
	Bits int
	// Secret says which part of the key file served as the secret.
	Secret string
	// Warnings tell of likely mistakes that would leave the two owners without links.
	Warnings []string
	Elapsed  time.Duration
}

// EncodeCLKs cleans a file of people as [Link] does, and writes a classic CLK for
// each row to clksTo, as clkhash's JSON. It writes the clkhash schema that it
// used to schemaTo; both owners must get the same. The key is one from [GenerateKey].
//
// Published attacks reverse CLKs. Prefer [Encode].
func EncodeCLKs(
	ctx context.Context, path, keyPath string, clksTo, schemaTo io.Writer, options Options,
) (*CLKEncoding, error) {
	k, t, err := options.openAsOwner(ctx, path, keyPath, true)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	e, err := owner.EncodeCLKs(t, k, clksTo, schemaTo)
	if err != nil {
		return nil, err
	}
	return newCLKEncoding(e, t.Job), nil
}

// EncodeClkhash writes to clksTo what clkhash would, bit for bit, for a file and a
// schema of version 1 to 3. Cells are neither cleaned nor trimmed. The secret is the
// exact bytes of the file at keyPath, or the hexadecimal digits of a key from
// [GenerateKey]. After an error, discard what was written.
//
// Published attacks reverse CLKs. Prefer [Encode].
func EncodeClkhash(
	ctx context.Context, path, keyPath, schemaPath string, clksTo io.Writer, options Options,
) (*CLKEncoding, error) {
	j, spec, err := options.startOnTables(ctx, []string{path}, jobkind.ByClkhashSchema, jobkind.ByModel)
	if err != nil {
		return nil, err
	}
	e, err := owner.EncodeClkhash(j, spec, keyPath, schemaPath, clksTo)
	if err != nil {
		return nil, err
	}
	return newCLKEncoding(e, j), nil
}

func newCLKEncoding(e *owner.CLKEncoding, j *job.Job) *CLKEncoding {
	return &CLKEncoding{newFileSummary(e.Summary), e.Bits, e.Secret, e.Warnings, j.Elapsed()}
}

// CLKLinkage is the result of [LinkCLKs].
type CLKLinkage struct {
	// Pairs are in the order of A's rows.
	Pairs []CLKPair
	// Paths and Rows describe A, then B.
	Paths [2]string
	Rows  [2]int
	// Bits is the length of a CLK.
	Bits int
	// Loss is nil if all pairs were compared.
	Loss    *CLKLoss
	Elapsed time.Duration
	workers int
}

// CLKPair is a link between two CLKs.
type CLKPair struct {
	// A and B are rows, counted from 0.
	A, B int
	// Score is their Dice similarity.
	Score float64
}

// CLKLoss says what a search by hashing missed.
type CLKLoss struct {
	// Sampled rows of A were also searched exactly, and Missed of them should have got a better link.
	Sampled, Missed int
	// Rows scales that up to all of A.
	Rows float64
}

// IsCLKFile reports whether path is an ordinary file of CLKs, in the JSON form that clkhash writes.
func IsCLKFile(path string) bool { return dice.Is(path) }

// LinkCLKs pairs the rows of two CLK files one to one, best first, as anonlink's
// greedy solver does. [Options.Threshold] is the least Dice similarity, and is
// required. Of the other options, only Report, Memory, Threads and Progress apply.
func LinkCLKs(ctx context.Context, a, b string, options Options) (*CLKLinkage, error) {
	j, err := options.start(ctx, jobkind.OfCLKs)
	if err != nil {
		return nil, err
	}
	clks, err := linker.ReadCLKs(j, []string{a, b})
	if err != nil {
		return nil, err
	}
	writeReport := func(*engine.Result) error { return nil }
	if options.Report != nil {
		reporter, err := gather.WatchEncoded(j, []string{a, b})
		if err != nil {
			return nil, err
		}
		defer reporter.Stop()
		writeReport = reporter.Consumer(options.Report, options.settings())
	}
	found, r, err := clks.Link(options.Threshold)
	if err != nil {
		return nil, err
	}
	l := &CLKLinkage{
		Pairs: convert(found.Pairs, func(p dice.Pair) CLKPair { return CLKPair(p) }),
		Bits:  clks.Files[0].Bits, Loss: (*CLKLoss)(found.Loss), Elapsed: r.Elapsed, workers: j.Pool.Workers,
	}
	for i, s := range r.Sources {
		l.Paths[i], l.Rows[i] = s.Path, s.Rows
	}
	return l, writeReport(r)
}

// WriteCSV is [CLKLinkage.WriteTable] for CSV.
func (l *CLKLinkage) WriteCSV(w io.Writer) error { return l.WriteTable(w, Format{}) }

// WriteTable writes the links under the header id_a,id_b,score.
func (l *CLKLinkage) WriteTable(w io.Writer, format Format) error {
	columns := linkfile.Columns("id_a", "id_b", "score")
	return result.Write(w, format, columns, l.workers, len(l.Pairs), func(r *result.Row, i int) {
		r.Text(strconv.AppendInt(r.Scratch(), int64(l.Pairs[i].A), 10))
		r.Text(strconv.AppendInt(r.Scratch(), int64(l.Pairs[i].B), 10))
		r.Number(l.Pairs[i].Score)
	})
}
