package shard

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// gather opens the parts of one linkage and puts them in order. It refuses a foreign, repeated or missing one.
func gather(paths []string) ([]*File, error) {
	parts, votes := make([]*File, len(paths)), map[string]int{}
	for i, path := range paths {
		var err error
		if parts[i], err = open(path); err != nil {
			return nil, err
		}
		votes[parts[i].split()]++
	}
	// The odd one out is the one to name.
	usual := slices.MaxFunc(parts, func(x, y *File) int { return cmp.Compare(votes[x.split()], votes[y.split()]) })
	const remedy = "leave it out, or run it again like the others"
	for _, part := range parts {
		if part.Job != usual.Job {
			return nil, fmt.Errorf("%s: this shard is from another linkage than %s, with other files, "+
				"options or another model; %s", part.Path, usual.Path, remedy)
		}
		if part.Of != usual.Of {
			return nil, fmt.Errorf("%s: this shard is one of %d, but %s is one of %d; %s",
				part.Path, part.Of, usual.Path, usual.Of, remedy)
		}
	}
	slices.SortStableFunc(parts, func(x, y *File) int { return cmp.Compare(x.Index, y.Index) })
	for i, part := range parts[1:] {
		if part.Index == parts[i].Index {
			return nil, fmt.Errorf("%s: shard %d/%d is repeated from %s; give each shard once",
				part.Path, part.Index, part.Of, parts[i].Path)
		}
	}
	if len(parts) < usual.Of {
		return nil, fmt.Errorf("missing shard %s of %d; make each with bloomlink.LinkShard, "+
			"and give all the parts to merge",
			missing(parts), usual.Of)
	}
	return parts, nil
}

func (f *File) split() string { return f.Job + "/" + strconv.Itoa(f.Of) }

// missing lists the first numbers that sorted parts lack.
func missing(parts []*File) string {
	const most = 20
	var numbers []string
	for index, of := 1, parts[0].Of; index <= of; index++ {
		if len(parts) > 0 && parts[0].Index == index {
			parts = parts[1:]
			continue
		}
		if len(numbers) == most {
			return strings.Join(numbers, ", ") + " and more"
		}
		numbers = append(numbers, strconv.Itoa(index))
	}
	return strings.Join(numbers, ", ")
}
