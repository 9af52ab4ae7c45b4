package main

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func linkCommand() *cobra.Command {
	var s settings
	command := &cobra.Command{
		Use:   "link A B",
		Short: "Find the same people in two files",
		Long: `  bloomlink link a.csv b.csv -o links.csv

Finds the rows of A and B that are the same person. Either file may be "-",
for standard input. Each link is a line with:

  id_a, id_b    the rows' ids, or their numbers if the file has no id column
  probability   how likely the link is to be true
  weight        the evidence, in bits
  stage         exact, semi-exact (all fields but one agree) or fuzzy

--draws N writes draw, id_a and id_b instead: N whole linkages drawn from the
posterior, so that an analysis can carry linkage error by multiple imputation.

--method cidacs follows the published CIDACS-RL method. It writes score in
place of probability and weight, and --threshold is the least score (0.896).

Two files of CLKs need --threshold, the least Dice similarity, such as 0.8.
Their links are id_a, id_b and score, with rows numbered from 0.`,
		Args: files(2, 2, "two files"),
		RunE: func(command *cobra.Command, paths []string) error {
			if s.unlinked != "" {
				// A job that cannot list the rows refuses this, and one that can replaces it.
				s.options.Unlinked = func(bloomlink.Unlinked) error { return nil }
			}
			switch {
			case slices.ContainsFunc(paths, bloomlink.IsCLKFile):
				if err := s.checkCLKFlags(command); err != nil {
					return err
				}
				return s.runTable(linkCLKs)(command, paths)
			case command.Flags().Changed("shard"):
				return s.runShard(command, paths)
			}
			return s.runTable(link)(command, paths)
		},
	}
	s.addCommonFlags(command)
	command.Flags().StringVar((*string)(&s.options.Method), "method", "",
		"decide by the method `NAME`: probabilistic or cidacs (default: probabilistic)")
	s.addMatchingFlags(command)
	s.addPairingFlags(command)
	s.addCandidatesFlag(command)
	s.addDrawFlags(command)
	command.Flags().Var(&s.shard, "shard",
		"search only part `I/N` of the larger file, and save the candidates for merge; needs --model")
	command.Flags().StringVar(&s.unlinked, "unlinked", "", "list the rows without a link, and why, in `FILE`")
	return command
}

func link(j *job, format bloomlink.Format) (report, error) {
	started := time.Now()
	endUnlinked, err := j.listUnlinked()
	if err != nil {
		return report{}, err
	}
	linkage, err := bloomlink.Link(j.ctx, j.paths[0], j.paths[1], j.options)
	if err != nil {
		return report{}, err
	}
	if err := endUnlinked(); err != nil {
		return report{}, err
	}
	return j.writeLinkage(linkage, format, started)
}
