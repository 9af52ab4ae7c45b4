package main

import (
	"io"
	"math"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func inspectCommand() *cobra.Command {
	var s settings
	command := &cobra.Command{
		Use:   "inspect A [B...]",
		Short: "Show what is made of each column",
		Long: `  bloomlink inspect a.csv b.csv -o job.toml

Shows what is made of each column, and why. The result is a TOML file: edit
it, and pass it to the other commands with --config. Two files are read as link
reads them, and more as dedupe does.`,
		Args: files(1, math.MaxInt, "one file or more"),
		RunE: s.run(inspect),
	}
	s.addCommonFlags(command)
	s.addSourceNamesFlag(command)
	return command
}

func inspect(j *job) (report, error) {
	config, err := bloomlink.Inspect(j.ctx, j.paths, j.options)
	if err != nil {
		return report{}, err
	}
	var details map[string]any
	if err := toml.Unmarshal(config, &details); err != nil {
		return report{}, err
	}
	return report{details: details}, j.write(func(w io.Writer) error {
		_, err := w.Write(config)
		return err
	})
}
