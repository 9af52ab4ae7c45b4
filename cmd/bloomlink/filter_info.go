package main

import (
	"encoding/json"

	"github.com/spf13/cobra"
)

func filterInfoCommand() *cobra.Command {
	var s settings
	return &cobra.Command{
		Use:   "info FILTER",
		Short: "Describe a filter, as JSON",
		Long: `  bloomlink filter info seen.bloom

Prints the revision, the capacity and error rate that the filter was made
with, its size, and the count of keys and the false-positive rate that it has now.`,
		Args: files(1, 1, "one filter"),
		RunE: s.run(func(j *job) (report, error) {
			filter, err := loadFilter(j.paths[0])
			if err != nil {
				return report{}, err
			}
			text, err := json.MarshalIndent(struct {
				Revision          uint64  `json:"revision"`
				Capacity          uint64  `json:"capacity"`
				ErrorRate         float64 `json:"error_rate"`
				Bits              uint64  `json:"bits"`
				EstimatedCount    uint64  `json:"estimated_count"`
				FalsePositiveRate float64 `json:"false_positive_rate"`
			}{
				filter.Revision(), filter.Capacity(), filter.ErrorRate(),
				filter.Bits(), filter.EstimatedCount(), filter.FalsePositiveRate(),
			}, "", "  ")
			if err != nil {
				return report{}, err
			}
			return report{}, j.writeBytes(append(text, '\n'))
		}),
	}
}
