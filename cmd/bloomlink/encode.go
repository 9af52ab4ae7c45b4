package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func encodeCommand() *cobra.Command {
	var s settings
	command := &cobra.Command{
		Use:   "encode A --key KEY -o FILE",
		Short: "Encode a file for private linkage",
		Long: `  bloomlink encode a.csv --key project.key -o a.sealed

Writes sealed records, which a third party can link without the key. Send them
to that linker alone. Beside them it writes a.lookup.csv, which turns tokens
back into your ids: it stays with you, and is never overwritten.`,
		Args: files(1, 1, "one file"),
		PreRunE: func(*cobra.Command, []string) error {
			if s.output == "" || s.output == "-" {
				return errors.New("encode writes two files; name the sealed one with -o")
			}
			return nil
		},
		RunE: s.run(encodeSealed),
	}
	command.Flags().StringVar(&s.key, "key", "", "use the key that keygen wrote to `FILE`")
	_ = command.MarkFlagRequired("key") // fails only for a flag that does not exist
	s.addCommonFlags(command)
	return command
}

// beside returns the name of a file that goes with a result.
func beside(result, ending string) string {
	return strings.TrimSuffix(result, filepath.Ext(result)) + ending
}

func encodeSealed(j *job) (report, error) {
	lookupPath := beside(j.output, ".lookup.csv")
	// The lookup file comes first, so that a sealed file is never in place without it.
	lookup, err := j.results.CreateSecret(lookupPath)
	if err != nil {
		return report{}, err
	}
	sealed, err := j.results.Create(j.output, 0o600)
	if err != nil {
		return report{}, err
	}
	s, err := bloomlink.Encode(j.ctx, j.paths[0], j.key, sealed, lookup, j.options)
	if err != nil {
		return report{}, err
	}
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	describeColumns(w, s.File)
	list(w, "rows", fmt.Sprintf("%s read: %s merged with others, %s unusable", count(s.File.Rows), count(s.File.Linked), count(s.File.Unusable)))
	fmt.Fprintf(w, "\nrecords\t%s, of which %s have no anchor of their own and cannot link\n", count(s.Records), count(s.Unlinkable))
	fmt.Fprintf(w, "fields\t%s\nkey\tfingerprint %s\n", s.Fields, s.KeyFingerprint)
	fmt.Fprintf(w, "send\t%s, to the linker alone\nkeep\t%s\ntime\t%s\n", j.output, lookupPath, duration(s.Elapsed))
	w.Flush()
	return report{summary: text.String()}, nil
}
