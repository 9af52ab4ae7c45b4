package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink/bloom"
	"github.com/bloomlink/bloomlink/internal/sys/memory"
)

type filterAdd struct {
	keySource
	capacity  uint64
	errorRate float64
}

func filterAddCommand() *cobra.Command {
	var s settings
	var add filterAdd
	command := &cobra.Command{
		Use:   "add FILTER [KEYS]",
		Short: "Add keys, making the filter if there is none",
		Long: `  bloomlink filter add seen.bloom --capacity 1000000 < keys.txt
  bloomlink filter add seen.bloom people.csv --column id

Adds each line of KEYS, or of standard input, without the spaces around it.
A filter cannot grow: keys past its capacity are refused, and none is added.`,
		Args: files(1, 2, "a filter and at most one file of keys"),
		PreRunE: func(command *cobra.Command, _ []string) error {
			flags := command.Flags()
			if flags.Changed("capacity") && add.capacity == 0 || flags.Changed("error-rate") && add.errorRate == 0 {
				return fmt.Errorf("--capacity and --error-rate must be above 0")
			}
			_, err := bloom.New(1, add.errorRate)
			return err
		},
		RunE: s.run(add.run),
	}
	command.Flags().Uint64Var(&add.capacity, "capacity", 0,
		"make room for `N` keys (default: twice as many as are added first, and at least 1,000)")
	command.Flags().Float64Var(&add.errorRate, "error-rate", 0,
		"take at most this `SHARE` of absent keys for present (default: 0.01)")
	add.addFlags(command, &s)
	return command
}

func (a *filterAdd) newFilter(path string, capacity uint64) (*bloom.Filter, error) {
	filter, err := bloom.New(capacity, a.errorRate)
	// A container grants any allocation, and kills the process once it uses too much of it.
	if err == nil && filter.Bits()/8 > uint64(memory.Total()) {
		err = fmt.Errorf("%w, which needs %d MiB", bloom.ErrNoMemory, filter.Bits()/8>>20)
	}
	if errors.Is(err, bloom.ErrNoMemory) {
		return nil, fmt.Errorf("%s: %w; lower --capacity, raise --error-rate, or allow more memory", path, err)
	}
	return filter, err
}

func (a *filterAdd) run(j *job) (report, error) {
	path := j.paths[0]
	return j.updateFilter(path, func(filter *bloom.Filter) (_ *bloom.Filter, err error) {
		switch {
		case filter == nil && a.capacity > 0:
			if filter, err = a.newFilter(path, a.capacity); err != nil {
				return nil, err
			}
		case filter == nil:
		case a.capacity > 0 && a.capacity != filter.Capacity(), a.errorRate > 0 && a.errorRate != filter.ErrorRate():
			return nil, fmt.Errorf("%s has a capacity of %d at an error rate of %g, which cannot change; "+
				"leave those flags out, or add all the keys to a new filter",
				path, filter.Capacity(), filter.ErrorRate())
		}
		// Until the filter's size is known, the hashes wait.
		var hashes []uint64
		var read, before uint64
		if filter != nil {
			before = filter.Added()
		}
		err = a.scan(j, func([]string) error { return nil }, func(keys [][]byte, _ func(int) [][]byte) error {
			for _, key := range keys {
				if len(key) > 0 {
					hashes, read = append(hashes, bloom.Hash(key)), read+1
				}
			}
			if filter != nil {
				filter.AddHashes(hashes)
				hashes = hashes[:0]
			}
			return nil
		})
		if err == nil && filter == nil {
			filter, err = a.newFilter(path, max(2*read, 1000))
		}
		if err != nil {
			return nil, err
		}
		filter.AddHashes(hashes)
		// Added leaves out the keys that were false positives when they came.
		return filter, checkRoom(path, filter, read+before+uint64(float64(before)*filter.ErrorRate()))
	})
}
