package main

import (
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func lookupCommand() *cobra.Command {
	var s settings
	command := &cobra.Command{
		Use:   "lookup PAIRS LOOKUP",
		Short: "Resolve a private linkage, and put in your ids",
		Long: `  bloomlink lookup linked.pairs a.lookup.csv -o my-links.csv

Resolves the linker's pairs into links, which are the same for every owner.
They have your ids and the other owner's tokens. Rows that encode merged into
one person each get a line. To put in its ids too, the other owner runs lookup
on your result.

With three or more owners it writes id, person and probability for each of your
rows. The person is a pseudonym, and is the same for all owners.`,
		Args: files(2, 2, "the linker's file and a lookup file"),
		RunE: s.runTable(lookUp),
	}
	command.Flags().SortFlags = false
	s.addOutputFlag(command)
	command.Flags().StringVar(&s.unlinked, "unlinked", "", "list your rows without a link, and why, in `FILE`")
	s.addDrawFlags(command)
	s.addReadingFlags(command)
	s.addResourceFlags(command)
	return command
}

func lookUp(j *job, format bloomlink.Format) (report, error) {
	started := time.Now()
	endUnlinked, err := j.listUnlinked()
	if err != nil {
		return report{}, err
	}
	var resolved *bloomlink.Resolution
	err = j.write(func(w io.Writer) (err error) {
		resolved, err = bloomlink.Resolve(j.ctx, j.paths[0], j.paths[1], w, format, j.options)
		return err
	})
	if err != nil {
		return report{}, err
	}
	if resolved.Summary == nil {
		details := struct{ Links int }{resolved.Lines}
		return report{summary: "links  " + count(resolved.Lines) + "\n", details: details}, nil
	}
	return summarize(*resolved.Summary, time.Since(started)), endUnlinked()
}
