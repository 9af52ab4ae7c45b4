package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func mergeCommand() *cobra.Command {
	var s settings
	command := &cobra.Command{
		Use:   "merge PART...",
		Short: "Resolve the shards of a linkage into links",
		Long: `  bloomlink train a.csv b.csv -o people.model
  bloomlink link a.csv b.csv --model people.model --shard 1/2 -o 1.part
  bloomlink link a.csv b.csv --model people.model --shard 2/2 -o 2.part
  bloomlink merge 1.part 2.part -o links.csv

Writes the links that one link would. It needs every part once, in any order,
and reads nothing else.`,
		Args: files(1, bloomlink.MaxShards, "the parts that link --shard wrote"),
		RunE: s.runTable(merge),
	}
	command.Flags().SortFlags = false
	s.addOutputFlag(command)
	s.addCutoffFlags(command)
	s.addCardinalityFlag(command)
	s.addCandidatesFlag(command)
	s.addDrawFlags(command)
	s.addResourceFlags(command)
	return command
}

func merge(j *job, format bloomlink.Format) (report, error) {
	started := time.Now()
	linkage, err := bloomlink.Merge(j.ctx, j.paths, j.options)
	if err != nil {
		return report{}, err
	}
	return j.writeLinkage(linkage, format, started)
}
