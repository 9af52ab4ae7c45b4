package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func (s *settings) addDrawFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.IntVar(&s.options.Draws, "draws", 0,
		"write `N` whole linkages drawn from the posterior in place of the links, for multiple imputation")
	flags.Uint64Var(&s.options.Seed, "seed", 0, "seed the draws with the number `N` (default: 0)")
}

// checkDraws refuses the flags that shape the links, since the draws are written in their place.
func (s *settings) checkDraws(command *cobra.Command) error {
	flags := command.Flags()
	if !flags.Changed("draws") {
		return nil
	}
	if s.options.Draws == 0 {
		return errors.New("--draws 0 asks for nothing; give a number such as 20, or leave it out")
	}
	for _, name := range []string{"threshold", "precision", "candidates", "unlinked"} {
		if flags.Changed(name) {
			return fmt.Errorf("--%s does not apply to --draws, which links each pair as often as it is probable; "+
				"leave one of them out", name)
		}
	}
	return nil
}

// writeLinkage writes the links, or the draws if there are any.
func (j *job) writeLinkage(linkage *bloomlink.Linkage, format bloomlink.Format, started time.Time) (report, error) {
	if linkage.Summary.Unresolved {
		return j.writeSlotPairs(linkage, started)
	}
	content, note := linkage.WriteTable, ""
	if j.options.Draws > 0 {
		content = linkage.WriteDraws
		note = fmt.Sprintf("draws      %d, with the seed %d, written in place of the links above\n",
			j.options.Draws, j.options.Seed)
	}
	err := j.writeTable(format, content)
	r := summarize(linkage.Summary, time.Since(started))
	r.summary += note
	return r, err
}
