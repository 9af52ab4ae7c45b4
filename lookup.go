package bloomlink

import (
	"context"
	"io"

	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/private/lookup"
	"github.com/bloomlink/bloomlink/internal/table"
)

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
