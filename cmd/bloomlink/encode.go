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
	var clk bool
	command := &cobra.Command{
		Use:   "encode A --key KEY -o FILE",
		Short: "Encode a file for private linkage",
		Long: `  bloomlink encode a.csv --key project.key -o a.sealed

Writes sealed records, which a third party can link without the key. Send them
to that linker alone. Beside them it writes a.lookup.csv, which turns the
linker's result into your links: it stays with you, and is never overwritten.

  bloomlink encode a.csv --key project.key --clk -o clks.json
  bloomlink encode a.csv --key secret.txt --clkhash-schema schema.json -o clks.json

These write classic CLKs, for partners who need them. Published attacks reverse CLKs.`,
		Args: files(1, 1, "one file"),
		PreRunE: func(*cobra.Command, []string) error {
			if s.output == "" || s.output == "-" {
				return errors.New("encode writes to a file; name it with -o")
			}
			if clk && s.clkhashSchema != "" {
				return errors.New("--clk makes its own schema; give either it or --clkhash-schema")
			}
			return nil
		},
		RunE: s.run(func(j *job) (report, error) {
			switch {
			case clk:
				return encodeCLKs(j)
			case j.clkhashSchema != "":
				return encodeClkhash(j)
			}
			return encodeSealed(j)
		}),
	}
	command.Flags().StringVar(&s.key, "key", "", "use the key that keygen wrote to `FILE`")
	_ = command.MarkFlagRequired("key") // fails only for a flag that does not exist
	command.Flags().BoolVar(&clk, "clk", false,
		"write classic CLKs of the cleaned fields, and their schema beside them")
	command.Flags().StringVar(&s.clkhashSchema, "clkhash-schema", "",
		"write the CLKs that clkhash would with the schema in `FILE`; the key file may hold any secret")
	s.addCommonFlags(command)
	return command
}

// beside returns the name of a file that goes with a result.
func beside(result, ending string) string {
	return strings.TrimSuffix(result, filepath.Ext(result)) + ending
}

func encodeSealed(j *job) (report, error) {
	lookupPath := beside(j.output, ".lookup.csv")
	if err := j.checkOutputs(j.output, lookupPath); err != nil {
		return report{}, err
	}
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
	list(w, "rows", fmt.Sprintf("%s read: %s merged with others, %s unusable", count(s.File.Rows), count(s.File.Linked),
		count(s.File.Unusable)))
	fmt.Fprintf(w, "\nrecords\t%s, of which %s have no anchor of their own and cannot link\n", count(s.Records),
		count(s.Unlinkable))
	fmt.Fprintf(w, "fields\t%s\nkey\tfingerprint %s\n", s.Fields, s.KeyFingerprint)
	fmt.Fprintf(w, "send\t%s, to the linker alone\nkeep\t%s\ntime\t%s\n", j.output, lookupPath, duration(s.Elapsed))
	w.Flush()
	return report{summary: text.String(), details: s}, nil
}
