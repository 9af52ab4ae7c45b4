package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink/bloom"
)

func filterMergeCommand() *cobra.Command {
	var s settings
	var intersect bool
	command := &cobra.Command{
		Use:   "merge FILTER OTHER...",
		Short: "Add the keys of other filters",
		Long: `  bloomlink filter merge north.bloom south.bloom -o all.bloom

Merges filters that were made with the same capacity and error rate.
Without -o, the first filter is changed.`,
		Args: cobra.MinimumNArgs(2),
		RunE: s.run(func(j *job) (report, error) { return mergeFilters(j, intersect) }),
	}
	command.Flags().StringVarP(&s.output, "output", "o", "",
		"write the result to `FILE` (default: change the first filter)")
	command.Flags().BoolVar(&intersect, "intersect", false, "keep only the keys that all the filters have")
	s.addQuietFlag(command)
	return command
}

func mergeFilters(j *job, intersect bool) (report, error) {
	merge := func(filter *bloom.Filter) (_ *bloom.Filter, err error) {
		if filter == nil {
			if filter, err = loadFilter(j.paths[0]); err != nil {
				return nil, err
			}
		}
		combine, needed := filter.Union, filter.Added()
		if intersect {
			combine = filter.Intersect
		}
		for _, path := range j.paths[1:] {
			other, err := loadFilter(path)
			if err != nil {
				return nil, err
			}
			if err := combine(other); err != nil {
				return nil, fmt.Errorf("cannot merge %s and %s: %w; "+
					"make them with the same --capacity and --error-rate",
					j.paths[0], path, err)
			}
			needed += other.Added()
		}
		return filter, checkRoom(j.paths[0], filter, needed+uint64(float64(needed)*filter.ErrorRate()))
	}
	if j.output == "" {
		return j.updateFilter(j.paths[0], merge)
	}
	filter, err := merge(nil)
	if err != nil {
		return report{}, err
	}
	return describeFilter(j.output, filter), j.write(func(w io.Writer) error {
		_, err := filter.WriteTo(w)
		return err
	})
}
