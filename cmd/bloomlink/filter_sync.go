package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink/bloom"
)

func filterDiffCommand() *cobra.Command {
	var s settings
	var since uint64
	command := &cobra.Command{
		Use:   "diff FILTER --since REVISION",
		Short: "Write what a replica needs to catch up",
		Long: `  bloomlink filter diff seen.bloom --since 41200 -o seen.delta

Writes the changes since a revision, which filter info gives for the replica.
If the filter does not remember that far back, it writes a whole snapshot.`,
		Args:    files(1, 1, "one filter"),
		PreRunE: s.refuseTerminal("a delta"),
		RunE: s.run(func(j *job) (report, error) {
			filter, err := loadFilter(j.paths[0])
			if err != nil {
				return report{}, err
			}
			diff, err := filter.Diff(since)
			if err != nil {
				return report{}, fmt.Errorf("%s: %w; give the revision of a replica of this filter", j.paths[0], err)
			}
			return report{}, j.writeBytes(diff)
		}),
	}
	command.Flags().Uint64Var(&since, "since", 0, "the replica's `REVISION`; 0 if there is no replica yet")
	_ = command.MarkFlagRequired("since") // fails only for a flag that does not exist
	s.addOutputFlag(command)
	s.addQuietFlag(command)
	return command
}

func filterPatchCommand() *cobra.Command {
	var s settings
	command := &cobra.Command{
		Use:   "patch FILTER DELTA",
		Short: "Bring a replica up to date",
		Long: `  bloomlink filter patch replica.bloom seen.delta

Applies what filter diff wrote; "-" reads it from standard input. Applying it
twice changes nothing. A delta since revision 0 makes the replica.`,
		Args: files(2, 2, "a filter and a delta"),
		RunE: s.run(patchFilter),
	}
	s.addQuietFlag(command)
	return command
}

func patchFilter(j *job) (report, error) {
	path, source := j.paths[0], j.paths[1]
	read := os.ReadFile
	if source == "-" {
		read = func(string) ([]byte, error) { return io.ReadAll(os.Stdin) }
	}
	diff, err := read(source)
	if err != nil {
		return report{}, fmt.Errorf("cannot read the delta: %w", err)
	}
	return j.updateFilter(path, func(filter *bloom.Filter) (*bloom.Filter, error) {
		if filter == nil {
			filter = new(bloom.Filter)
		}
		err, remedy := filter.Patch(diff), "fetch it again"
		switch {
		case err == nil:
			return filter, nil
		case errors.Is(err, bloom.ErrNoMemory):
			remedy = moreMemory
		case errors.Is(err, bloom.ErrGap):
			remedy = fmt.Sprintf("make one with filter diff --since %d", filter.Revision())
		case errors.Is(err, bloom.ErrForeign):
			remedy = "start a new replica from filter diff --since 0, or combine the two with filter merge"
		}
		return nil, fmt.Errorf("cannot patch %s with %s: %w; %s", path, source, err, remedy)
	})
}
