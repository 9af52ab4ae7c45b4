package bloomlink

import (
	"context"
	"io"
	"time"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/private/audit"
	"github.com/bloomlink/bloomlink/internal/private/key"
	"github.com/bloomlink/bloomlink/internal/private/lookup"
	"github.com/bloomlink/bloomlink/internal/private/owner"
	"github.com/bloomlink/bloomlink/internal/private/sealed"
	"github.com/bloomlink/bloomlink/internal/source"
	"github.com/bloomlink/bloomlink/internal/table"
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
// sealedTo, for the linker alone, and the CSV token,id to lookupTo, which stays with the owner.
func Encode(
	ctx context.Context, path, keyPath string, sealedTo, lookupTo io.Writer, options Options,
) (*Sealing, error) {
	k, t, err := options.openAsOwner(ctx, path, keyPath)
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
func (o *Options) openAsOwner(ctx context.Context, path, keyPath string) (k key.Key, _ *source.Tables, err error) {
	if k, err = key.Load(keyPath); err != nil {
		return k, nil, err
	}
	j, spec, err := o.startOnTables(ctx, []string{path}, byModel)
	if err != nil {
		return k, nil, err
	}
	spec.Config.EncodedAlone = true
	t, err := source.Open(j, spec)
	return k, t, err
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
	t, err := options.open(ctx, []string{source}, byModel)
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

// Lookup is [LookupTable] for CSV.
func Lookup(ctx context.Context, resultPath, lookupPath string, w io.Writer, options Options) (lines int, err error) {
	return LookupTable(ctx, resultPath, lookupPath, w, Format{}, options)
}

// LookupTable copies the result of a private linkage to w, with the tokens in one
// owner's lookup file turned back into that owner's ids. A token that stands
// for several rows gives a line for each. It returns the number of lines.
func LookupTable(
	ctx context.Context, resultPath, lookupPath string, w io.Writer, format Format, options Options,
) (lines int, err error) {
	links, err := linkfile.OpenTable(resultPath, options.reading().For(0, 2))
	if err != nil {
		return 0, err
	}
	defer links.Close()
	reading := options.reading().For(1, 2)
	reading.AllowEmpty = true
	tokens, err := table.Open(lookupPath, reading)
	if err != nil {
		return 0, err
	}
	defer tokens.Close()
	if err := options.reading().Check(links, tokens); err != nil {
		return 0, err
	}
	return lookup.Copy(ctx, w, format, links, tokens)
}
