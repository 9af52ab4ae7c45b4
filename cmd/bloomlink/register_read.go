package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func registerExportCommand() *cobra.Command {
	var options bloomlink.ExportOptions
	command := &cobra.Command{
		Use:   "export DIR",
		Short: "List every row with its person",
		Long: `  bloomlink register export cohort -o people.csv
  bloomlink register export cohort --project asthma -o asthma.csv

Every row gets a line with:

  source        the name of its source
  id            its id there
  person        the id of its person, or the project's pseudonym
  probability   how likely the row was to be rightly placed`,
	}
	readRegister(command, &options.Project, func(j *job, r *bloomlink.Register, w io.Writer, f bloomlink.Format) error {
		return r.WriteTable(j.ctx, w, f, options)
	})
	command.Flags().StringVar(&options.Person, "person", "",
		"list only the person whom `ID` stands for, retired or not")
	return command
}

func registerLogCommand() *cobra.Command {
	var project string
	command := &cobra.Command{
		Use:   "log DIR",
		Short: "List every change of id",
		Long: `  bloomlink register log cohort

Every change gets a line, oldest first, with:

  time     when it was made, in UTC
  change   merge, split or remove
  person   the id that was retired, or that lost rows in a split
  into     the id that has those rows now
  reason   what caused it`,
	}
	readRegister(command, &project, func(_ *job, r *bloomlink.Register, w io.Writer, f bloomlink.Format) error {
		return r.WriteLog(w, f, project)
	})
	return command
}

// readRegister completes a command that writes a table from a register.
func readRegister(
	command *cobra.Command, project *string, write func(*job, *bloomlink.Register, io.Writer, bloomlink.Format) error,
) {
	var s settings
	command.Args, command.Flags().SortFlags = files(1, 1, "one folder"), false
	s.addOutputFlag(command)
	command.Flags().StringVar(project, "project", "", "give people the pseudonyms of the project `NAME`")
	s.addQuietFlag(command)
	command.RunE = s.runTable(func(j *job, format bloomlink.Format) (report, error) {
		register, err := bloomlink.OpenRegister(j.paths[0])
		if err != nil {
			return report{}, err
		}
		defer register.Close()
		return report{}, j.write(func(w io.Writer) error { return write(j, register, w, format) })
	})
}
