package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func inspectCommand() *cobra.Command {
	var s settings
	command := &cobra.Command{
		Use:   "inspect A [B]",
		Short: "Show what is made of each column",
		Long: `  bloomlink inspect a.csv b.csv -o job.toml

Shows what is made of each column, and why. The result is a TOML file: edit
it, and pass it to the other commands with --config.`,
		Args: files(1, 2, "one file or two"),
		RunE: s.run(inspect),
	}
	s.addCommonFlags(command)
	return command
}

func inspect(j *job) (report, error) {
	config, err := bloomlink.Inspect(j.ctx, j.paths, j.options)
	if err != nil {
		return report{}, err
	}
	return report{}, j.write(func(w io.Writer) error {
		_, err := w.Write(config)
		return err
	})
}
