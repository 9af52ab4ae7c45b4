package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func explainCommand() *cobra.Command {
	s := settings{privateReport: true}
	var dedupe bool
	command := &cobra.Command{
		Use:   "explain FILE... ID ID",
		Short: "Say why two rows are or are not one person",
		Long: `  bloomlink explain a.csv b.csv 1041 77
  bloomlink explain a.csv 1041 1377
  bloomlink explain births.csv deaths.csv --dedupe births:12 deaths:907
  bloomlink explain REGISTER births:12 deaths:907

Shows what each field of two rows adds to their weight, and says what became of
them. For two files it runs link, and for one, three or more it runs dedupe:
give it the flags that you gave those. Among several sources a row is named as
source:id, or by an id that only one has. It prints the rows' values, as cleaned.`,
		Args:              files(3, math.MaxInt, "files or a register, and then two ids"),
		ValidArgsFunction: completePaths(math.MaxInt, cobra.ShellCompDirectiveDefault),
		RunE: func(command *cobra.Command, args []string) error {
			paths, idA, idB := args[:len(args)-2], args[len(args)-2], args[len(args)-1]
			return s.run(func(j *job) (report, error) {
				e, err := explain(j, idA, idB, dedupe)
				if err == nil && j.options.Report != nil {
					err = e.WriteReport(j.options.Report)
				}
				if err != nil {
					return report{}, err
				}
				err = j.write(func(w io.Writer) error { return writeExplanation(w, idA, idB, e) })
				return report{details: e}, err
			})(command, paths)
		},
	}
	s.addCommonFlags(command)
	command.Flags().StringVar(&s.report, "report", "",
		"also draw the evidence in the HTML `FILE`, which shows the values and is private to you")
	s.addDecidingFlags(command)
	s.addPairingFlags(command)
	command.Flags().BoolVar(&dedupe, "dedupe", false, "explain a dedupe of two files, and not their link")
	s.addSourceNamesFlag(command)
	return command
}

func explain(j *job, idA, idB string, dedupe bool) (*bloomlink.Explanation, error) {
	if dedupe || len(j.paths) != 2 {
		return bloomlink.ExplainPeople(j.ctx, j.paths, idA, idB, j.options)
	}
	e, err := bloomlink.Explain(j.ctx, j.paths[0], j.paths[1], idA, idB, j.options)
	if err != nil && strings.Contains(idA, ":") && strings.Contains(idB, ":") {
		err = fmt.Errorf("%w; if the rows are named as source:id, add --dedupe", err)
	}
	return e, err
}

func writeExplanation(to io.Writer, idA, idB string, e *bloomlink.Explanation) error {
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s and %s are %s: %s\n\n", printable(idA), printable(idB), e.Verdict, printable(e.Why))
	fmt.Fprintf(w, "field\t%s\t%s\tevidence\tbits\n", printable(idA), printable(idB))
	for _, field := range e.Fields {
		values := fmt.Sprintf("%s\t%s\t%s", printable(field.Name), cmp.Or(field.A, "(missing)"),
			cmp.Or(field.B, "(missing)"))
		if len(field.Contributions) == 0 {
			fmt.Fprintf(w, "%s\tnone\t%+.2f\n", values, 0.0)
		}
		for _, c := range field.Contributions {
			fmt.Fprintf(w, "%s\t%s: %s\t%+.2f\n", values, printable(c.Feature), c.Level, c.Bits)
			values = "\t\t"
		}
	}
	fmt.Fprintf(w, "\nweight\t%.2f bits, of which relatives would explain %.2f\n", e.Weight, e.Relatives)
	if e.OfPeople {
		fmt.Fprintf(w, "probability\t%.6f, on these two rows alone\n", e.Probability)
	} else {
		fmt.Fprintf(w, "probability\t%.6f\n", e.Probability)
	}
	return w.Flush()
}
