package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/table"
)

func registerCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "register",
		Short: "Keep people from many sources under ids that last",
		Long: `  bloomlink register add cohort births.csv deaths.csv admissions.csv
  bloomlink register add cohort march.csv --source admissions -o new.csv
  bloomlink register export cohort -o people.csv

A register is a folder with the rows of any number of sources, the person of
each row, the decisions of clerks, and a log of every change of id. A change
is made whole or not at all, and does not disturb readers.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(registerAddCommand(), registerExportCommand(), registerDecideCommand(),
		registerRemoveCommand(), registerRebuildCommand(), registerLogCommand())
	return command
}

// changeRegister is the work of a command that changes a register. It writes a table only if -o asks for one.
func (s *settings) changeRegister(
	change func(*job) (*bloomlink.RegisterUpdate, error),
	list func(*bloomlink.RegisterUpdate, io.Writer, bloomlink.Format) error,
) func(*cobra.Command, []string) error {
	s.commitsItself = true
	return s.runTable(func(j *job, format bloomlink.Format) (_ report, err error) {
		started := time.Now()
		// A file that cannot be made must stop the command before it changes anything.
		var w io.Writer
		if j.output != "" {
			if w, err = j.create(j.output); err != nil {
				return report{}, err
			}
		}
		update, err := change(j)
		if err != nil {
			return report{}, err
		}
		if j.bars != nil {
			j.bars.clear()
		}
		if w != nil {
			err = list(update, w, format)
		}
		if err != nil && update.Saved {
			err = fmt.Errorf("%w; the register was changed all the same", err)
		}
		warnings := append(update.Warnings, warnNotFound(update.NotFound, "register")...)
		return report{summary: describeUpdate(update, time.Since(started)), warnings: warnings, details: update}, err
	})
}

func (s *settings) addListFlag(command *cobra.Command, what string) {
	command.Flags().SortFlags = false
	command.Flags().StringVarP(&s.output, "output", "o", "", "list "+what+" in `FILE`")
}

func registerAddCommand() *cobra.Command {
	var s settings
	var source string
	command := &cobra.Command{
		Use:   "add DIR FILE...",
		Short: "Add rows, and find their people",
		Long: `  bloomlink register add cohort births.csv deaths.csv
  bloomlink register add cohort march.csv --source admissions -o new.csv

Makes the register DIR if need be. Each row joins a person, starts one, or
shows that two are one. A row whose id its source has already replaces the
old one if its values differ, so adding a file twice changes nothing.

A source is named after its file, less the extension.`,
		Args: files(2, math.MaxInt, "a folder and at least one file"),
	}
	s.addListFlag(command, "the files' rows with their people")
	command.Flags().StringVar(&source, "source", "", "add the files to the source `NAME`")
	s.addConfigFlag(command)
	s.addReadingFlags(command)
	s.addResourceFlags(command)
	command.RunE = s.changeRegister(func(j *job) (*bloomlink.RegisterUpdate, error) {
		var batches []bloomlink.Batch
		for _, path := range j.paths[1:] {
			batches = append(batches, bloomlink.Batch{Path: path, Source: source})
		}
		return bloomlink.AddToRegister(j.ctx, j.paths[0], batches, j.options)
	}, (*bloomlink.RegisterUpdate).WriteMembers)
	return command
}

func registerDecideCommand() *cobra.Command {
	var s settings
	var options bloomlink.DecideOptions
	command := &cobra.Command{
		Use:   "decide DIR LABELS",
		Short: "Bind people by the decisions of clerks",
		Long: `  bloomlink register decide cohort labels.csv

LABELS has the columns source_a, id_a, source_b, id_b and label, which is
match, not or unsure. A decision holds through every later batch and rebuild.
One that names a row that the register lacks waits for that row.`,
		Args: files(2, 2, "a folder and a file of labels"),
	}
	s.addListFlag(command, "the changes of id")
	command.Flags().BoolVar(&options.Replace, "replace", false,
		"let these decisions replace earlier ones on the same pairs; unsure withdraws one")
	s.addResourceFlags(command)
	command.RunE = s.changeRegister(func(j *job) (*bloomlink.RegisterUpdate, error) {
		options.Options = j.options
		return bloomlink.DecideInRegister(j.ctx, j.paths[0], j.paths[1], options)
	}, (*bloomlink.RegisterUpdate).WriteChanges)
	return command
}

func registerRemoveCommand() *cobra.Command {
	var s settings
	var source string
	command := &cobra.Command{
		Use:   "remove DIR IDS --source NAME",
		Short: "Erase rows",
		Long: `  bloomlink register remove cohort erased.txt --source admissions

Erases the rows from every file of the register, and regroups the people that
they leave. IDS has one id a line, or is a table with the source's id column.`,
		Args: files(2, 2, "a folder and a file of ids"),
		PreRunE: func(*cobra.Command, []string) error {
			if source == "" {
				return errors.New("name the source of the rows with --source")
			}
			return nil
		},
	}
	s.addListFlag(command, "the changes of id")
	command.Flags().StringVar(&source, "source", "", "erase rows of the source `NAME`")
	s.addReadingFlags(command)
	s.addResourceFlags(command)
	command.RunE = s.changeRegister(func(j *job) (*bloomlink.RegisterUpdate, error) {
		ids, err := readRowIDs(j, source)
		if err != nil {
			return nil, err
		}
		return bloomlink.RemoveFromRegister(j.ctx, j.paths[0], source, ids, j.options)
	}, (*bloomlink.RegisterUpdate).WriteChanges)
	return command
}

func readRowIDs(j *job, source string) ([]string, error) {
	register, err := bloomlink.OpenRegister(j.paths[0])
	if err != nil {
		return nil, err
	}
	defer register.Close()
	of, err := register.Source(source)
	if err != nil {
		return nil, err
	}
	reading, err := j.reading()
	if err != nil {
		return nil, err
	}
	return table.ReadList(j.ctx, j.paths[1], of.IDColumn, reading)
}

func registerRebuildCommand() *cobra.Command {
	var s settings
	var options bloomlink.RebuildOptions
	command := &cobra.Command{
		Use:   "rebuild DIR",
		Short: "Train anew and regroup every row",
		Long: `  bloomlink register rebuild cohort --dry-run
  bloomlink register rebuild cohort

Groups the rows as one dedupe of all the sources would, under the decisions
that stand. Every id that can be kept is kept, and the log has the others.`,
		Args: files(1, 1, "one folder"),
		PreRun: func(*cobra.Command, []string) {
			if options.DryRun && s.output == "" {
				s.output = "-"
			}
		},
	}
	s.addListFlag(command, "the changes of id")
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "change nothing, and list what would change")
	s.addConfigFlag(command)
	s.addResourceFlags(command)
	command.RunE = s.changeRegister(func(j *job) (*bloomlink.RegisterUpdate, error) {
		options.Options = j.options
		return bloomlink.RebuildRegister(j.ctx, j.paths[0], options)
	}, (*bloomlink.RegisterUpdate).WriteChanges)
	return command
}

func describeUpdate(u *bloomlink.RegisterUpdate, elapsed time.Duration) string {
	var text strings.Builder
	for _, line := range []struct {
		name   string
		n      int
		always bool
	}{
		{"added", u.Added, false}, {"replaced", u.Replaced, false}, {"unchanged", u.Unchanged, false},
		{"removed", u.Removed, false}, {"decided", u.Decided, false}, {"waiting", u.Waiting, false},
		{"new people", u.NewPeople, true}, {"merges", u.Merges, true}, {"splits", u.Splits, true},
		{"sources", u.Sources, true}, {"rows", u.Rows, true}, {"people", u.People, true},
	} {
		if line.always || line.n > 0 {
			fmt.Fprintf(&text, "%-11s %s\n", line.name, count(line.n))
		}
	}
	if u.Model != "" {
		fmt.Fprintf(&text, "model       %s\n", u.Model)
	}
	if !u.Saved {
		text.WriteString("register    left as it was\n")
	}
	return text.String() + "time        " + duration(elapsed) + "\n"
}
