package report

import (
	"maps"
	"slices"
)

// Reason says why rows have no link.
type Reason int

// The reasons. A deduplication has no finer one than NoDuplicate for rows that are neither ambiguous nor unusable.
const (
	NoCandidate Reason = iota
	BelowThreshold
	NoDuplicate
	Ambiguous
	Repeat
	Displaced
	Unusable
)

var reasonTitles = [...]string{
	NoCandidate:    "no candidate (no_candidate)",
	BelowThreshold: "best candidate under the cut-off (below_threshold)",
	NoDuplicate:    "no likely duplicate (unlinked)",
	Ambiguous:      "rivals that cannot be told apart (ambiguous)",
	Repeat:         "same person as a linked row (repeat)",
	Displaced:      "candidate prefers another row (displaced)",
	Unusable:       "nothing that a link could rest on (unusable)",
}

func (l *Linkage) flow() []Block {
	t := Table{Header: []string{"Rows"}}
	if l.Sealed {
		t.Header[0] = "Records"
	}
	for _, name := range []string{"Read", l.either("Linked", "Linked to another row"), "Not linked"} {
		t.Add(Strong, name)
	}
	reasons := slices.Sorted(maps.Keys(l.Files[0].Reasons))
	for _, reason := range reasons {
		t.Add(Plain, "\u2003"+reasonTitles[reason])
	}
	for i, f := range l.Files {
		t.Header = append(t.Header, l.title(i))
		var counts []int
		for _, reason := range reasons {
			counts = append(counts, f.Reasons[reason])
		}
		column := []shown{exactly(f.Rows), l.totals.linked[i], l.totals.unlinked[i]}
		if len(counts) > 0 {
			column = append(column, split(l.totals.unlinked[i], counts...)...)
		}
		for row, cell := range column {
			t.Rows[row].Cells = append(t.Rows[row].Cells, cell.String())
		}
	}
	blocks := t.cutToFit()
	if l.Sealed {
		blocks = append(blocks, Paragraph("A record is one person: each owner merged that person’s rows before "+
			"sealing. Only the owners know how many rows they read, and how many records hold too little to link. "+
			"Those count here as having no candidate."))
	}
	if l.Scoring == "" {
		blocks = append(blocks, Note("The search found "+roughly(l.Candidates).inWords()+" pairs worth comparing."))
	}
	return blocks
}

func (l *Linkage) sizes() Block {
	if l.totals.extreme {
		return Paragraph("These counts would give a small one away.")
	}
	var tables Beside
	for i, f := range l.Files {
		if len(f.Sizes) == 0 {
			continue
		}
		t := Table{
			Caption: l.title(i),
			Header:  []string{l.either("Links per linked row", "Rows per person"), l.either("Rows", "People")},
		}
		total := l.totals.linked[i]
		if l.Clustered {
			total, t.Caption = l.totals.result, ""
		}
		names, counts := poolSizes(f.Sizes)
		// They are rounded, since sizes times counts add up to other totals on the page.
		if len(counts) > 1 {
			total.form = max(total.form, rounded)
		}
		for row, count := range split(total, counts...) {
			t.Add(Plain, names[row], count.String())
		}
		tables = append(tables, t)
	}
	return tables
}

// poolSizes lists sizes up to the first that is rare, which takes in all larger ones.
func poolSizes(sizes map[int]int) (names []string, counts []int) {
	const most = 8
	pooling := false
	for _, size := range slices.Sorted(maps.Keys(sizes)) {
		if !pooling {
			name := Number(size)
			if pooling = Small(sizes[size]) || len(names) == most; pooling {
				// The first rare size would itself describe a few people.
				name = "more"
			}
			names, counts = append(names, name), append(counts, 0)
		}
		counts[len(counts)-1] += sizes[size]
	}
	return names, counts
}
