// Command ablation prints what each mechanism of the model is worth, as a Markdown table.
//
//	go run ./internal/ablation [-all] [-only TEXT] [FOLDER...]
//
// It runs invented files, or else folders that hold a.csv, perhaps b.csv, and truth.csv,
// with each mechanism switched off in turn. The tables start with a column of ids, and
// the truth has the columns id and entity.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/bloomlink/bloomlink/internal/invent"
	"github.com/bloomlink/bloomlink/internal/mechanism"
)

func main() {
	log.SetFlags(0)
	all := flag.Bool("all", false, "list every file on which a mechanism makes a difference")
	only := flag.String("only", "", "switch off only the mechanisms whose description has this text")
	flag.Parse()
	mechanisms := slices.DeleteFunc(slices.Clone(mechanism.All), func(m mechanism.Mechanism) bool {
		return !strings.Contains(string(m), *only)
	})
	var studies []study
	if flag.NArg() == 0 {
		studies = invented
	}
	for _, folder := range flag.Args() {
		s, err := readStudy(folder)
		if err != nil {
			log.Fatal(err)
		}
		studies = append(studies, s)
	}
	if err := report(context.Background(), os.Stdout, mechanisms, studies, *all); err != nil {
		log.Fatal(err)
	}
}

// effect is the results of one study with a mechanism and without it.
type effect struct {
	study         string
	with, without *invent.Tally
}

// mistakes counts the false links and the missed ones. A false link that was sure counts twice.
func mistakes(t *invent.Tally) int { return t.Made + t.Wanted - 2*t.Right + t.SureFalse }

func falseLinks(t *invent.Tally) string { return fmt.Sprintf("%d (%d)", t.False, t.SureFalse) }

// worth returns how many mistakes the mechanism prevents.
func (e effect) worth() int { return mistakes(e.without) - mistakes(e.with) }

// measure returns the effect of each mechanism on a study.
func measure(ctx context.Context, s study, mechanisms []mechanism.Mechanism) ([]effect, error) {
	files := s.files()
	with, err := files.Run(ctx, s.options())
	effects := make([]effect, len(mechanisms))
	for i := 0; i < len(mechanisms) && err == nil; i++ {
		effects[i] = effect{study: s.name, with: with}
		mechanisms[i].Without(func() { effects[i].without, err = files.Run(ctx, s.options()) })
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	return effects, nil
}

func report(ctx context.Context, w io.Writer, mechanisms []mechanism.Mechanism, studies []study, all bool) error {
	byMechanism := make([][]effect, len(mechanisms))
	for _, s := range studies {
		effects, err := measure(ctx, s, mechanisms)
		if err != nil {
			return err
		}
		for i, e := range effects {
			byMechanism[i] = append(byMechanism[i], e)
		}
	}
	fmt.Fprintln(w, "| mechanism | files | F1 | without | false (sure) | without |\n|---|---|--:|--:|--:|--:|")
	for i, effects := range byMechanism {
		slices.SortStableFunc(effects, func(x, y effect) int { return y.worth() - x.worth() })
		for rank, e := range effects {
			if rank == 0 || all && e.worth() != 0 {
				fmt.Fprintf(w, "| %s | %s | %.4f | %.4f | %s | %s |\n", mechanisms[i], e.study,
					e.with.F1(), e.without.F1(), falseLinks(e.with), falseLinks(e.without))
			}
		}
	}
	return nil
}
