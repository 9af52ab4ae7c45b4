package linkfile

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Decision is what a reviewer made of a pair.
type Decision string

// The decisions.
const (
	Match  Decision = "match"
	Not    Decision = "not"
	Unsure Decision = "unsure"
)

var spellings = map[string]Decision{
	"match": Match, "yes": Match, "true": Match, "1": Match,
	"not": Not, "no": Not, "false": Not, "0": Not, "non-match": Not,
	"unsure": Unsure, "": Unsure,
}

// Label is a line of a file of labels, which is CSV with the columns id_a, id_b and label.
// Among several sources, source_a and source_b say whose ids those are.
// A review adds stratum and stratum_size, which say what each pair was drawn from, and check_a and check_b.
type Label struct {
	IDs [2]string
	// Sources are the names of the ids' sources, or empty.
	Sources  [2]string
	Decision Decision
	// Stratum names the group of StratumSize pairs that this one was drawn from
	// at random. It is empty for a pair that was chosen in another way.
	Stratum     string
	StratumSize int
	// Checks tell the rows that were judged from others with the same ids. They may be empty.
	Checks [2]string
	// Line is where it stands in its file.
	Line table.Line
}

// RowName is how a label names a row. The Source may be empty.
type RowName struct{ Source, ID string }

// Row returns the name of the label's first or second row.
func (l *Label) Row(end int) RowName { return RowName{l.Sources[end], l.IDs[end]} }

// Reversed returns the label with its rows the other way round.
func (l Label) Reversed() Label {
	for _, pair := range []*[2]string{&l.IDs, &l.Sources, &l.Checks} {
		pair[0], pair[1] = pair[1], pair[0]
	}
	return l
}

// LabelsHeader is the first line of a file of labels.
const LabelsHeader = "id_a,id_b,label,stratum,stratum_size\n"

// SourcedLabelsHeader is the first line of a file whose labels name their sources.
const SourcedLabelsHeader = "id_a,id_b,label,stratum,stratum_size,source_a,source_b\n"

// Append appends a label's line, which ends with its sources if it has any.
func (l *Label) Append(line []byte) []byte {
	if l.Sources != [2]string{} {
		return l.AppendUnder(SourcedLabelsHeader, line)
	}
	return l.AppendUnder(LabelsHeader, line)
}

// AppendUnder appends a label's line, with the columns of a header.
func (l *Label) AppendUnder(header string, line []byte) []byte {
	values := map[string]string{
		"id_a": l.IDs[0], "id_b": l.IDs[1], "label": string(l.Decision), "stratum": l.Stratum,
		"source_a": l.Sources[0], "source_b": l.Sources[1], "check_a": l.Checks[0], "check_b": l.Checks[1],
	}
	if l.Stratum != "" {
		values["stratum_size"] = strconv.Itoa(l.StratumSize)
	}
	var cells [][]byte
	for column := range strings.SplitSeq(strings.TrimSpace(header), ",") {
		cells = append(cells, []byte(values[column]))
	}
	return table.AppendRow(line, cells)
}

// ReadLabels returns one label for each pair in a file, in the order of their first lines.
// If a pair has several lines, the last one stands.
func ReadLabels(ctx context.Context, path string) ([]Label, error) {
	file, err := table.Open(path, table.Options{AllowEmpty: true})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return LabelsOf(ctx, file)
}

// LabelsOf is ReadLabels for a file that is open.
func LabelsOf(ctx context.Context, file *table.File) ([]Label, error) {
	if !hasColumns(file, "id_a", "id_b", "label") {
		return nil, fmt.Errorf("%s: labels need the columns id_a, id_b and label, as review writes them; it has %s",
			file.Path, schema.ListHeader(file.Header))
	}
	a, b, label := file.Column("id_a"), file.Column("id_b"), file.Column("label")
	stratum, size := file.Column("stratum"), file.Column("stratum_size")
	sourceA, sourceB := file.Column("source_a"), file.Column("source_b")
	if (sourceA < 0) != (sourceB < 0) {
		return nil, fmt.Errorf("%s: has only one of the columns source_a and source_b; give both or neither", file.Path)
	}
	checks := [2]int{file.Column("check_a"), file.Column("check_b")}
	var all []Label
	places := map[[2][2]string]int{}
	err := file.EachRow(ctx, func(cells [][]byte, line table.Line) (err error) {
		l := Label{IDs: [2]string{string(cells[a]), string(cells[b])}, Line: line}
		if sourceA >= 0 {
			l.Sources = [2]string{string(cells[sourceA]), string(cells[sourceB])}
		}
		for end, column := range checks {
			if column >= 0 {
				l.Checks[end] = string(cells[column])
			}
		}
		l.Decision = spellings[strings.ToLower(string(cells[label]))]
		if l.Decision == "" {
			return fmt.Errorf("%s: the label is %q; use match, not or unsure", line, cells[label])
		}
		if min(stratum, size) >= 0 && len(cells[stratum]) > 0 {
			l.Stratum = string(cells[stratum])
			if l.StratumSize, err = strconv.Atoi(string(cells[size])); err != nil || l.StratumSize < 1 {
				return fmt.Errorf("%s: the stratum's size is %q; give the number of pairs that it had",
					line, cells[size])
			}
		}
		pair := [2][2]string{l.Sources, l.IDs}
		if at, seen := places[pair]; seen {
			all[at] = l
		} else {
			places[pair] = len(all)
			all = append(all, l)
		}
		return nil
	})
	return all, err
}
