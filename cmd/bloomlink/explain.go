package main

import (
	"cmp"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func explainCommand() *cobra.Command {
	s := settings{privateReport: true}
	command := &cobra.Command{
		Use:   "explain A B ID_A ID_B",
		Short: "Say why a pair is or is not a link",
		Long: `  bloomlink explain a.csv b.csv 1041 77

Runs the linkage, and shows what each field of the two rows adds to their
weight. Give it the same flags as link. It prints the rows' values, as cleaned.`,
		Args:              files(4, 4, "two files and an id from each"),
		ValidArgsFunction: completePaths(2, cobra.ShellCompDirectiveDefault),
		RunE: func(command *cobra.Command, args []string) error {
			return s.run(func(j *job) (report, error) {
				e, err := bloomlink.Explain(j.ctx, args[0], args[1], args[2], args[3], j.options)
				if err == nil && j.options.Report != nil {
					err = e.WriteReport(j.options.Report)
				}
				if err != nil {
					return report{}, err
				}
				err = j.write(func(w io.Writer) error { return writeExplanation(w, args[2], args[3], e) })
				return report{details: e}, err
			})(command, args[:2])
		},
	}
	s.addCommonFlags(command)
	command.Flags().StringVar(&s.report, "report", "",
		"also draw the evidence in the HTML `FILE`, which shows the values and is private to you")
	s.addDecidingFlags(command)
	s.addPairingFlags(command)
	return command
}

func writeExplanation(to io.Writer, idA, idB string, e *bloomlink.Explanation) error {
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	verdict := "not a link"
	if e.Linked {
		verdict = "a link"
	}
	fmt.Fprintf(w, "%s and %s are %s: %s\n\n", printable(idA), printable(idB), verdict, printable(e.Why))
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
	fmt.Fprintf(w, "\nweight\t%.2f bits, of which relatives would explain %.2f\nprobability\t%.6f\n", e.Weight,
		e.Relatives, e.Probability)
	return w.Flush()
}
