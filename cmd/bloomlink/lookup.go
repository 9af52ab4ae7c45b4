package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func lookupCommand() *cobra.Command {
	var s settings
	command := &cobra.Command{
		Use:   "lookup LINKS LOOKUP",
		Short: "Turn your tokens in a private linkage back into ids",
		Long: `  bloomlink lookup links.csv a.lookup.csv -o my-links.csv

Copies the links with your tokens replaced by your ids. The other owner's
tokens stay. Rows that encode merged into one person each get a line.`,
		Args: files(2, 2, "a file of links and a lookup file"),
		RunE: s.runTable(func(j *job, format bloomlink.Format) (report, error) {
			var lines int
			err := j.write(func(w io.Writer) (err error) {
				lines, err = bloomlink.LookupTable(j.ctx, j.paths[0], j.paths[1], w, format, j.options)
				return err
			})
			return report{summary: "links  " + count(lines) + "\n", details: struct{ Links int }{lines}}, err
		}),
	}
	s.addOutputFlag(command)
	s.addReadingFlags(command)
	s.addQuietFlag(command)
	return command
}
