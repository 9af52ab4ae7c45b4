package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/sys/output"
)

func evaluateCommand() *cobra.Command {
	var s settings
	var reference bloomlink.Reference
	var page string
	var asJSON bool
	command := &cobra.Command{
		Use:   "evaluate RESULT [FILE...]",
		Short: "Measure links or people against the truth or a review",
		Long: `  bloomlink link a.csv b.csv --candidates -o links.csv
  bloomlink evaluate links.csv a.csv b.csv --truth truth.csv
  bloomlink evaluate clusters.csv a.csv --truth truth.csv
  bloomlink evaluate REGISTER --truth truth.csv

Prints sensitivity, specificity, PPV, F1 and AUC with 95% intervals, a table
over cut-offs, and the best cut-off. The files are those of the job.
For clusters or a register it prints the measures of pairs, and those by person:
wrongly merged, wrongly split and B-cubed.
It holds the result and the truth in memory.`,
		Args: files(1, math.MaxInt, "links or clusters and the files that they came from, or a register"),
		RunE: s.run(func(j *job) (report, error) {
			format, asTable, err := j.namedFormat(&asJSON)
			if err != nil {
				return report{}, err
			}
			outputs := []string{j.output}
			if page != "" {
				outputs = append(outputs, page)
			}
			if j.summary != "" {
				outputs = append(outputs, j.summary)
			}
			inputs := append([]string{j.options.Config, reference.Truth, reference.Labels}, j.paths...)
			if err := output.Check(outputs, inputs); err != nil {
				return report{}, err
			}
			e, err := evaluate(j, reference)
			if err != nil {
				return report{}, err
			}
			if page != "" {
				w, err := j.create(page)
				if err == nil {
					err = e.WriteReport(w)
				}
				if err != nil {
					return report{}, err
				}
			}
			return report{details: e}, j.write(func(w io.Writer) error {
				if asTable {
					return e.WriteTable(w, format)
				}
				if !asJSON {
					return e.WriteText(w)
				}
				encoder := json.NewEncoder(w)
				encoder.SetIndent("", "  ")
				return encoder.Encode(e)
			})
		}),
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&reference.Truth, "truth", "",
		"judge by a `FILE` of all true pairs (id_a,id_b), or of each row's person (id,entity)")
	flags.StringVar(&reference.Labels, "labels", "", "judge by the decisions that review wrote to `FILE`")
	flags.BoolVar(&asJSON, "json", false, "write JSON")
	flags.StringVar(&page, "report", "", "also write a page with the ROC curve to the HTML `FILE`")
	s.addOutputFlag(command)
	flags.StringVar(&s.options.Config, "config", "",
		"use the TOML `FILE` that the job was given, if it names the id columns")
	s.addSourceNamesFlag(command)
	s.addReadingFlags(command)
	s.addQuietFlag(command)
	return command
}

func evaluate(j *job, reference bloomlink.Reference) (*bloomlink.Evaluation, error) {
	if len(j.paths) > 1 {
		return bloomlink.EvaluateResult(j.ctx, j.paths[0], j.paths[1:], reference, j.options)
	}
	if info, err := os.Stat(j.paths[0]); j.paths[0] == "-" || err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%w: %s is no register; after links or clusters, give the files that they came from",
			bloomlink.ErrOption, j.paths[0])
	}
	return bloomlink.EvaluateRegister(j.ctx, j.paths[0], reference, j.options)
}
