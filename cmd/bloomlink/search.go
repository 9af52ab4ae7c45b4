package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
	"github.com/bloomlink/bloomlink/internal/result"
)

func searchCommand() *cobra.Command {
	var s settings
	var limit int
	var asJSON bool
	query := map[string]string{}
	command := &cobra.Command{
		Use:   "search DIR COLUMN=VALUE...",
		Short: "Look a person up in a stored index or a register",
		Long: `  bloomlink search register.index name="Maria da Silva" birth_date=1984-03-27

Prints the rows that are most likely this person, and what each field adds to
the evidence. COLUMN is a header of the indexed file, or a field such as name,
mother or birth_date. A name is enough. A register answers with people.`,
		ValidArgsFunction: completePaths(1, cobra.ShellCompDirectiveFilterDirs),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 2 {
				return errors.New(`search takes an index and at least one COLUMN=VALUE, such as name="Maria da Silva"`)
			}
			if limit < 1 {
				return errors.New("--limit must be at least 1")
			}
			return readTerms(query, args[1:])
		},
	}
	run := s.run(func(j *job) (r report, err error) {
		format, asTable, err := j.namedFormat(&asJSON)
		if err != nil {
			return r, err
		}
		index, err := bloomlink.OpenIndex(j.paths[0])
		if err != nil {
			return r, err
		}
		defer index.Close()
		matches, err := index.Search(query, bloomlink.SearchOptions{Limit: limit, Model: j.options.Model})
		if err != nil {
			return r, err
		}
		if len(matches) == 0 {
			r.summary = "no matches\n"
		}
		return r, j.write(func(w io.Writer) error {
			if asTable {
				return writeMatchesTable(w, format, index.Columns(), matches)
			}
			if asJSON {
				return writeMatchesJSON(w, index.Columns(), matches)
			}
			return writeMatches(w, index.Columns(), matches)
		})
	})
	command.RunE = func(command *cobra.Command, args []string) error { return run(command, args[:1]) }
	flags := command.Flags()
	flags.SortFlags = false
	flags.IntVar(&limit, "limit", bloomlink.DefaultSearchLimit, "print at most `N` matches")
	flags.BoolVar(&asJSON, "json", false, "print the matches as JSON")
	flags.StringVar(&s.model, "model", "", "use the model that train saved in `FILE` (default: built-in priors)")
	s.addOutputFlag(command)
	s.addQuietFlag(command)
	return command
}

func readTerms(query map[string]string, terms []string) error {
	for _, term := range terms {
		key, value, ok := strings.Cut(term, "=")
		if !ok {
			return fmt.Errorf(`%q is not COLUMN=VALUE; put quotes around a value with spaces, `+
				`as in name="Maria da Silva"`,
				term)
		}
		if _, repeated := query[key]; repeated {
			return fmt.Errorf("the query has %s twice; keep one", key)
		}
		query[key] = value
	}
	return nil
}

// writeMatches prints a table of the rows, then one of the evidence for each.
func writeMatches(to io.Writer, columns []string, matches []bloomlink.Match) error {
	if len(matches) == 0 {
		return nil
	}
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	line := func(first string, cells []string) {
		for _, cell := range cells {
			first += "\t" + printable(cell)
		}
		fmt.Fprintln(w, first)
	}
	line("#\tprobability\tweight", columns)
	for i, m := range matches {
		line(fmt.Sprintf("%d\t%.6f\t%.2f", i+1, m.Probability, m.Weight), m.Cells)
	}
	line("\n#", []string{"feature", "level", "bits"})
	for i, m := range matches {
		number := fmt.Sprint(i + 1)
		for _, c := range m.Contributions {
			line(number, []string{c.Feature, c.Level, fmt.Sprintf("%+.2f", c.Bits)})
			number = ""
		}
	}
	return w.Flush()
}

func writeMatchesTable(w io.Writer, format bloomlink.Format, stored []string, matches []bloomlink.Match) error {
	columns := []result.Column{
		{Name: "match_id", Kind: result.ID},
		{Name: "probability", Kind: result.Number, Decimals: 6},
		{Name: "weight", Kind: result.Number, Decimals: 2},
	}
	for _, name := range stored {
		columns = append(columns, result.Column{Name: name})
	}
	return result.Write(w, format, columns, 1, len(matches), func(r *result.Row, i int) {
		r.String(matches[i].ID)
		r.Number(matches[i].Probability)
		r.Number(matches[i].Weight)
		for _, cell := range matches[i].Cells {
			r.String(cell)
		}
	})
}

func writeMatchesJSON(w io.Writer, columns []string, matches []bloomlink.Match) error {
	type contribution struct {
		Feature string  `json:"feature"`
		Level   string  `json:"level"`
		Bits    float64 `json:"bits"`
	}
	type match struct {
		ID            string            `json:"id"`
		Probability   float64           `json:"probability"`
		Weight        float64           `json:"weight"`
		Row           map[string]string `json:"row"`
		Contributions []contribution    `json:"contributions"`
	}
	round := func(x, scale float64) float64 { return math.Round(x*scale) / scale }
	list := make([]match, len(matches))
	for i, m := range matches {
		list[i] = match{ID: m.ID, Probability: round(m.Probability, 1e6), Weight: round(m.Weight, 100),
			Row: map[string]string{}}
		for c, column := range columns {
			list[i].Row[column] = m.Cells[c]
		}
		for _, c := range m.Contributions {
			list[i].Contributions = append(list[i].Contributions, contribution{c.Feature, c.Level, round(c.Bits, 100)})
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(list)
}
