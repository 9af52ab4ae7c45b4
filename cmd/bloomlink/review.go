package main

import (
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

func reviewCommand() *cobra.Command {
	var s settings
	var options bloomlink.ReviewOptions
	var port uint16
	command := &cobra.Command{
		Use:   "review RESULT [FILE...]",
		Short: "Judge links or people in a browser",
		Long: `  bloomlink review links.csv a.csv b.csv
  bloomlink review clusters.csv a.csv
  bloomlink review cohort

Prints the address of a page, on this machine only. For links it shows pairs
side by side, and estimates the precision from your decisions. For clusters or
a register it shows a person's rows, to take one out or to join two people.
Each decision is saved at once. End with Ctrl-C; the same command resumes.
evaluate, link and dedupe take the decisions as --labels, and register decide
takes them too.`,
		Args: files(1, math.MaxInt, "links or clusters and the files that they came from, or a register"),
		RunE: func(command *cobra.Command, paths []string) error {
			// An interrupt fails the opening, as it does any job, but is how serving ends.
			ctx, stop := interruptible(command.Context())
			defer stop()
			var review *bloomlink.Review
			err := s.run(func(j *job) (r report, err error) {
				review, err = openReview(j, paths, options)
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
	flags.IntVar(&options.Sample, "sample", 200, "show `N` pairs or people; a larger sample starts with the same ones")
	flags.BoolVar(&options.Doubtful, "doubtful", false,
		"show the most doubtful ones, in place of a random sample")
	flags.BoolVar(&options.Masked, "masked", false, "reveal only a few characters that differ, and no ids")
	flags.Uint16Var(&port, "port", 0, "listen on port `P` of 127.0.0.1 (default: a free one)")
	flags.StringVar(&s.options.Config, "config", "", "the TOML `FILE` that the job was given")
	s.addSourceNamesFlag(command)
	s.addReadingFlags(command)
	return command
}

func openReview(j *job, paths []string, options bloomlink.ReviewOptions) (*bloomlink.Review, error) {
	if len(paths) > 1 {
		return bloomlink.OpenReviewOf(j.ctx, paths[0], paths[1:], options, j.options)
	}
	if info, err := os.Stat(paths[0]); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a register; after links or clusters, give the files that they came from",
			paths[0])
	}
	return bloomlink.OpenRegisterReview(j.ctx, paths[0], options, j.options)
}

func describeReview(s bloomlink.ReviewSummary, path string) string {
	if s.People > 0 {
		return fmt.Sprintf("judged %s of %s people: %s right, %s changed, %s unsure; saved in %s\n",
			count(s.Match+s.Not+s.Unsure), count(s.People), count(s.Match), count(s.Not), count(s.Unsure),
			printable(path))
	}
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
