package main

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func reviewCommand() *cobra.Command {
	var s settings
	var options bloomlink.ReviewOptions
	var port uint16
	command := &cobra.Command{
		Use:   "review LINKS A B",
		Short: "Judge a sample of the links in a browser",
		Long: `  bloomlink review links.csv a.csv b.csv

Prints the address of a page, on this machine only, that shows pairs side by
side and estimates the precision from your decisions. Each is saved at once.
End with Ctrl-C; the same command resumes. evaluate and link take the
decisions as --labels.`,
		Args: files(3, 3, "a file of links and the two files that were linked"),
		RunE: func(command *cobra.Command, paths []string) error {
			if first := slices.Index(paths, "-"); first >= 0 && slices.Contains(paths[first+1:], "-") {
				return errors.New("standard input can be only one of the files")
			}
			// An interrupt fails the opening, as it does any job, but is how serving ends.
			ctx, stop := interruptible(command.Context())
			defer stop()
			var review *bloomlink.Review
			err := s.run(func(j *job) (r report, err error) {
				review, err = bloomlink.OpenReview(j.ctx, paths[0], paths[1], paths[2], options, j.options)
				if err == nil && review.Dropped() != "" {
					r.warnings = []string{fmt.Sprintf("%s: dropped the unfinished last line %q", options.Labels,
						review.Dropped())}
				}
				return r, err
			})(command, paths)
			if err != nil {
				return err
			}
			defer review.Close()
			err = review.Serve(ctx, int(port), func(url string) {
				sayNote("open this address in a browser, and end with Ctrl-C; decisions go to " +
					printable(options.Labels) + "\n")
				fmt.Println(url)
			})
			if err != nil {
				return failure{err}
			}
			sayNote("\n" + describeReview(review.Summary(), options.Labels))
			return nil
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.Labels, "labels", "labels.csv", "add the decisions to `FILE`")
	flags.IntVar(&options.Sample, "sample", 200, "show `N` pairs; a larger sample starts with the same ones")
	flags.BoolVar(&options.Doubtful, "doubtful", false,
		"show the most doubtful pairs, in place of a sample stratified by score")
	flags.BoolVar(&options.Masked, "masked", false, "reveal only the characters that differ, and no ids")
	flags.Uint16Var(&port, "port", 0, "listen on port `P` of 127.0.0.1 (default: a free one)")
	flags.StringVar(&s.options.Config, "config", "", "the TOML `FILE` that link was given")
	s.addReadingFlags(command)
	return command
}

func describeReview(s bloomlink.ReviewSummary, path string) string {
	text := fmt.Sprintf("judged %s of %s pairs: %s match, %s not, %s unsure; saved in %s\n",
		count(s.Match+s.Not+s.Unsure), count(s.Pairs), count(s.Match), count(s.Not), count(s.Unsure), printable(path))
	if s.Estimated {
		text += fmt.Sprintf("precision of the links: %s (95%% interval %s to %s)\n", reviewedShare(s.Precision),
			reviewedShare(s.Low), reviewedShare(s.High))
	}
	return text
}

// reviewedShare, like the page, shows only a true 100% as one.
func reviewedShare(share float64) string {
	if share < 1-1e-9 {
		share = math.Min(share, 0.999)
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}
