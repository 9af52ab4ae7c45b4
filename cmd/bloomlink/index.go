package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/table"
)

func indexCommand() *cobra.Command {
	s := settings{commitsItself: true}
	var build, add, remove string
	command := &cobra.Command{
		Use:   "index FILE {-o | --add | --remove} DIR",
		Short: "Store a register for search and link",
		Long: `  bloomlink index register.csv -o register.index
  bloomlink index march.csv --add register.index
  bloomlink index erased.txt --remove register.index

Stores the rows of FILE in the folder DIR, which search looks people up in and
which the other commands take in place of a file. It holds all their values.

With --remove, FILE has one id a line, or is a table with the id column.
A change is made whole or not at all, and does not disturb readers.`,
		Args: files(1, 1, "one file"),
	}
	s.addCommonFlags(command)
	flags := command.Flags()
	// The result is a folder, which the checks on result files do not fit.
	command.PreRunE = func(*cobra.Command, []string) error {
		build, s.output = s.output, ""
		flags.Lookup("output").Changed = false
		if dirs := build + add + remove; dirs == "" || dirs == "-" || dirs != build && dirs != add && dirs != remove {
			return errors.New("name the index's folder with one of -o, --add and --remove")
		}
		return nil
	}
	flags.Lookup("output").Usage = "build a new index in the folder `DIR`"
	flags.StringVar(&add, "add", "", "add the rows to the index in `DIR`")
	flags.StringVar(&remove, "remove", "", "erase the rows with these ids from the index in `DIR`")

	command.RunE = s.run(func(j *job) (_ report, err error) {
		started := time.Now()
		var summary *bloomlink.IndexSummary
		switch {
		case build != "":
			summary, err = bloomlink.BuildIndex(j.ctx, j.paths[0], build, j.options)
		case add != "":
			summary, err = bloomlink.AddToIndex(j.ctx, j.paths[0], add, j.options)
		default:
			summary, err = removeListed(j, remove)
		}
		if err != nil {
			return report{}, err
		}
		text := describeIndex(summary, remove != "", time.Since(started))
		return report{summary: text, warnings: warnNotFound(summary.NotFound, "index"), details: summary}, nil
	})
	return command
}

func removeListed(j *job, dir string) (*bloomlink.IndexSummary, error) {
	index, err := bloomlink.OpenIndex(dir)
	if err != nil {
		return nil, err
	}
	column := index.IDColumn()
	index.Close()
	reading, err := j.reading()
	if err != nil {
		return nil, err
	}
	ids, err := table.ReadList(j.ctx, j.paths[0], column, reading)
	if err != nil {
		return nil, err
	}
	return bloomlink.RemoveFromIndex(j.ctx, ids, dir, j.options)
}

func warnNotFound(ids []string, holder string) []string {
	if len(ids) == 0 {
		return nil
	}
	const shown = 20
	list := printable(strings.Join(ids[:min(len(ids), shown)], ", "))
	if len(ids) > shown {
		list += fmt.Sprintf(" and %s more", count(len(ids)-shown))
	}
	return []string{"these ids are not in the " + holder + ": " + list}
}

func describeIndex(s *bloomlink.IndexSummary, removing bool, elapsed time.Duration) string {
	change := "added     " + count(s.Added)
	if removing {
		change = "removed   " + count(s.Removed)
	}
	return fmt.Sprintf("%s\nrows      %s\nsegments  %s\ntime      %s\n", change, count(s.Rows), count(s.Segments),
		duration(elapsed))
}
