package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bloomlink/bloomlink"
)

// shardFlag is the flag --shard I/N.
type shardFlag bloomlink.Shard

func (s *shardFlag) Set(text string) error {
	index, of, _ := strings.Cut(text, "/")
	var errs [2]error
	s.Index, errs[0] = strconv.Atoi(index)
	s.Of, errs[1] = strconv.Atoi(of)
	if errors.Join(errs[:]...) != nil {
		return errors.New("give I/N, such as 1/4 for the first of four")
	}
	return nil
}

func (s *shardFlag) String() string { return "" }
func (s *shardFlag) Type() string   { return "shard" }

func (s *settings) runShard(command *cobra.Command, paths []string) error {
	s.commitsItself = true
	return s.run(linkShard)(command, paths)
}

func linkShard(j *job) (report, error) {
	s, err := bloomlink.LinkShard(j.ctx, j.paths[0], j.paths[1], bloomlink.Shard(j.shard), j.output, j.options)
	if err != nil {
		return report{}, err
	}
	r := report{summary: fmt.Sprintf("shard       %d/%d, %s rows of %s\ncandidates  %s\n", j.shard.Index, j.shard.Of,
		count(s.Rows), s.Path, count(s.Candidates))}
	r.details = s
	if s.Skipped {
		r.summary += "skipped     " + j.output + " is already done\n"
	}
	if s.ReadAll {
		r.summary += "read        both files whole, since the model was trained on other files or with other options\n"
	}
	r.summary += "time        " + duration(s.Elapsed) + "\n"
	return r, nil
}
