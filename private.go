package bloomlink

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/jobkind"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/private/audit"
	"github.com/bloomlink/bloomlink/internal/private/key"
	"github.com/bloomlink/bloomlink/internal/private/linker"
	"github.com/bloomlink/bloomlink/internal/private/lookup"
	"github.com/bloomlink/bloomlink/internal/private/owner"
	"github.com/bloomlink/bloomlink/internal/private/pairs"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/report/gather"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/sys/job"
)

// GenerateKey returns the content of a new key file for [Encode]: 256 random bits.
func GenerateKey() []byte { return key.New().File() }

// Sealing accounts for a file that was encoded.
type Sealing struct {
	// File counts as Linked the rows that were merged with others.
	File FileSummary
	// Fields and KeyFingerprint must be the same for both owners.
	Fields, KeyFingerprint string
	// Records counts the people, and Unlinkable those who have no anchor of their own.
	Records, Unlinkable int
	Elapsed             time.Duration
}

// Encode seals a file of people with the key in keyPath, so that [Link] can link
// it, without the key, to another that was sealed alike. It writes the records to
// sealedTo, for the linker alone, and the lookup file to lookupTo, which stays with the owner.
// It fails if over a tenth of the records could not link.
func Encode(
	ctx context.Context, path, keyPath string, sealedTo, lookupTo io.Writer, options Options,
) (*Sealing, error) {
	k, t, err := options.openAsOwner(ctx, path, keyPath, false)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	s, err := owner.Seal(options.supplier(t), k, sealedTo, lookupTo)
	if err != nil {
		return nil, err
	}
	return &Sealing{
		File: newFileSummary(s.Summary), Fields: sealed.DescribeFields(s.Fields), KeyFingerprint: sealed.Fingerprint(k),
		Records: s.Records, Unlinkable: s.Unlinkable, Elapsed: t.Job.Elapsed(),
	}, nil
}

// openAsOwner opens a key, and a table that must be understood without the other owner's. The caller must close it.
func (o *Options) openAsOwner(ctx context.Context, path, keyPath string, asCLKs bool) (key.Key, *source.Tables, error) {
	k, err := key.Load(keyPath)
	if err != nil {
		return k, nil, err
	}
	t, err := o.openAlone(ctx, path, asCLKs)
	return k, t, err
}

func (o *Options) openAlone(ctx context.Context, path string, asCLKs bool) (*source.Tables, error) {
	j, spec, err := o.startOnTables(ctx, []string{path}, jobkind.ByModel)
	if err != nil {
		return nil, err
	}
	spec.Config.EncodedAlone, spec.Config.FirstValuesOnly = true, asCLKs
	return source.Open(j, spec)
}

// IsSealedFile reports whether a path names a file that [Encode] wrote.
func IsSealedFile(path string) bool { return sealed.Is(path) }

// LinkSealed does the linker's part for 2 to 16 files that [Encode] sealed. The linker cannot tell whose a slot is,
// so the result has no links. [Linkage.WriteTable] writes the pairs of slots that could be links, in a binary
// format whatever the one asked for, and each owner resolves those with [Lookup].
// Two files of version 1 give links between tokens.
func LinkSealed(ctx context.Context, paths []string, options Options) (*Linkage, error) {
	if linker.AllVersion1(paths) {
		return options.linkVersion1(ctx, paths)
	}
	j, err := options.start(ctx, ofOwners(len(paths), jobkind.OfSealed, jobkind.OfSlots)...)
	if err != nil {
		return nil, err
	}
	l, err := linker.Open(j, paths, options.Model.unwrap())
	if err != nil {
		return nil, err
	}
	defer l.Close()
	spool, err := l.Weigh(options.decider(j), 1, 1)
	if err == nil && options.Report != nil {
		_, err = options.runOnSealed(j, paths, l.Couples[0], linker.Estimated)
	}
	return newSlotLinkage(j, spool, err)
}

func ofOwners(owners int, kinds ...jobkind.Kind) []jobkind.Kind {
	if owners > 2 {
		return append([]jobkind.Kind{jobkind.OfManyOwners}, kinds...)
	}
	return kinds
}

func newSlotLinkage(j *job.Job, spool *pairs.Spool, err error) (*Linkage, error) {
	if err != nil {
		return nil, err
	}
	s := Summary{Unresolved: true, Threshold: spool.Threshold, Elapsed: j.Elapsed()}
	s.Files = convert(spool.Files, func(f pairs.File) FileSummary { return FileSummary{Path: f.Name, Rows: f.Records} })
	for _, c := range spool.Couples {
		s.Model, s.Candidates, s.SlotPairs = c.Basis, s.Candidates+c.Shared, s.SlotPairs+c.Pairs
		if c.Objection != "" {
			s.Objection, s.Warnings = c.Objection, append(s.Warnings, c.Objection)
		}
		s.Warnings = append(s.Warnings, linker.Warnings(&spool.Header, c)...)
	}
	return &Linkage{Summary: s, result: new(engine.Result), slots: spool}, nil
}

func (o *Options) linkVersion1(ctx context.Context, paths []string) (*Linkage, error) {
	j, err := o.start(ctx, jobkind.OfSealed)
	if err != nil {
		return nil, err
	}
	files, err := linker.OpenVersion1(j, paths, o.Model.unwrap())
	if err != nil {
		return nil, err
	}
	defer files.Close()
	r, err := o.runOnSealed(j, paths, files, o.listUnlinked(j)...)
	if err != nil {
		return nil, err
	}
	return &Linkage{Summary: newSummary(r), result: r}, nil
}

func (o *Options) runOnSealed(
	j *job.Job, paths []string, supplier engine.Supplier, consumers ...engine.Consumer,
) (*engine.Result, error) {
	if o.Report != nil {
		reporter, err := gather.WatchEncoded(j, paths)
		if err != nil {
			return nil, err
		}
		defer reporter.Stop()
		consumers = append(consumers, reporter.Consumer(o.Report, o.settings()))
	}
	return engine.Run(j, supplier, o.decider(j), consumers...)
}

// AuditReport is all that an audit found.
type AuditReport struct {
	Findings   []AuditFinding
	Conclusion string
}

// AuditFinding is one result of an audit, in plain words. It holds no name or id.
type AuditFinding struct {
	Topic, Text string
	// Failed is true for a check that a sealed file did not pass.
	Failed bool
}

// Failed reports whether a sealed file failed a check, and must not be sent.
func (r *AuditReport) Failed() bool { return r.internal().Failed() }

// String lays the report out for a reader.
func (r *AuditReport) String() string { return r.internal().String() }

func (r *AuditReport) internal() *audit.Report {
	findings := convert(r.Findings, func(f AuditFinding) audit.Finding { return audit.Finding(f) })
	return &audit.Report{Findings: findings, Conclusion: r.Conclusion}
}

// Audit tells an owner what a sealed file or a CLK file gives away. It needs no
// key, but the source and the [Options.Config] that the file was encoded from.
// A file that is cut short or damaged is an error.
func Audit(ctx context.Context, encoded, source string, options Options) (*AuditReport, error) {
	clks, err := owner.ReadCLKs(encoded)
	if err != nil {
		return nil, err
	}
	t, err := options.openSource(ctx, source, clks != nil)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	var found *audit.Report
	if clks != nil {
		found, err = owner.AuditCLKs(options.supplier(t), clks)
	} else {
		found, err = owner.AuditSealed(options.supplier(t), encoded)
	}
	if err != nil {
		return nil, err
	}
	findings := convert(found.Findings, func(f audit.Finding) AuditFinding { return AuditFinding(f) })
	return &AuditReport{findings, found.Conclusion}, nil
}

// openSource reads a table as Encode did. CLKs may have come from another program, which refused no guesses.
func (o *Options) openSource(ctx context.Context, path string, ofCLKs bool) (*source.Tables, error) {
	if ofCLKs {
		return o.open(ctx, []string{path}, jobkind.ByModel)
	}
	return o.openAlone(ctx, path, false)
}

// Lookup is [LookupTable] for CSV.
func Lookup(ctx context.Context, resultPath, lookupPath string, w io.Writer, options Options) (lines int, err error) {
	return LookupTable(ctx, resultPath, lookupPath, w, Format{}, options)
}

// LookupTable is [Resolve] for a caller that wants only the number of lines.
func LookupTable(
	ctx context.Context, resultPath, lookupPath string, w io.Writer, format Format, options Options,
) (lines int, err error) {
	r, err := Resolve(ctx, resultPath, lookupPath, w, format, options)
	if err != nil {
		return 0, err
	}
	return r.Lines, nil
}

// Resolution accounts for an owner's last step.
type Resolution struct {
	Lines int
	// Summary counts records, and is the same for every owner. It is nil if the links were decided already.
	Summary *Summary
}

// Resolve turns the linker's pairs into links, at the linker's threshold, and writes them with one owner's ids
// and the other's tokens. A token that stands for several rows gives a line for each. Given those links
// and the other lookup file, it puts in the other ids. For three or more owners it writes id,person,probability,
// with the same pseudonym of a person for all. [Options.Unlinked] and [Options.Draws] apply to two owners' pairs.
func Resolve(
	ctx context.Context, resultPath, lookupPath string, w io.Writer, format Format, options Options,
) (*Resolution, error) {
	reading := options.reading().For(1, 2)
	reading.AllowEmpty = true
	own, err := lookup.Open(lookupPath, reading)
	if err != nil {
		return nil, err
	}
	defer own.Close()
	if pairs.Is(resultPath) {
		return options.resolvePairs(ctx, resultPath, own, w, format)
	}
	links, err := linkfile.OpenTable(resultPath, options.reading().For(0, 2))
	if err != nil {
		return nil, err
	}
	defer links.Close()
	if err := cmp.Or(options.checkFit(jobkind.OfResolved), options.reading().Check(links, own.File)); err != nil {
		return nil, err
	}
	lines, err := lookup.Copy(ctx, w, format, links, own)
	return &Resolution{Lines: lines}, err
}

func (o *Options) resolvePairs(
	ctx context.Context, path string, own *lookup.File, w io.Writer, format Format,
) (*Resolution, error) {
	weighed, err := pairs.Open(path)
	if err != nil {
		return nil, err
	}
	defer weighed.Close()
	j, err := o.start(ctx, ofOwners(len(weighed.Files))...)
	if err != nil {
		return nil, err
	}
	var unlinked func(engine.Unlinked) error
	if o.Unlinked != nil {
		unlinked = func(u engine.Unlinked) error { return o.Unlinked(newUnlinked(u, o.Method)) }
	}
	r, lines, err := lookup.Resolve(w, format, o.decider(j), weighed, own, unlinked)
	if err != nil {
		return nil, err
	}
	return &Resolution{lines, new(newSummary(r))}, nil
}
