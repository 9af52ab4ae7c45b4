package main

import (
	"io"

	"github.com/spf13/cobra"
)

type filterCheck struct {
	keySource
	absent bool
}

func filterCheckCommand() *cobra.Command {
	var s settings
	var check filterCheck
	command := &cobra.Command{
		Use:   "check FILTER [KEYS]",
		Short: "Print the lines or rows that may be in the filter",
		Long: `  bloomlink filter check seen.bloom < keys.txt
  bloomlink filter check seen.bloom people.csv --column id --absent

Prints the lines of KEYS, or of standard input, that may have been added.
With --column it prints whole rows, as CSV, under their header.`,
		Args: files(1, 2, "a filter and at most one file of keys"),
		RunE: s.run(check.run),
	}
	s.addOutputFlag(command)
	command.Flags().BoolVar(&check.absent, "absent", false, "print those that were certainly never added")
	check.addFlags(command, &s)
	return command
}

func (c *filterCheck) run(j *job) (report, error) {
	filter, err := loadFilter(j.paths[0])
	if err != nil {
		return report{}, err
	}
	return report{}, j.stream(func(w io.Writer) error {
		write := func(text []byte) error {
			_, err := w.Write(text)
			return err
		}
		var found []bool
		var text []byte
		return c.scan(j, write, func(keys [][]byte, appendRow func([]byte, int) []byte) error {
			found, text = filter.MayContainBatch(found[:0], keys), text[:0]
			for i, key := range keys {
				if present := found[i] && len(key) > 0; present != c.absent {
					text = appendRow(text, i)
				}
			}
			return write(text)
		})
	})
}
