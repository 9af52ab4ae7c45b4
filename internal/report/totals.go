package report

import "slices"

// totals is the main counts of a job, as the page may show them. One file's linked rows are nearly
// another's, and nearly the links, so all of them are blurred together or not at all.
type totals struct {
	// result counts the links, or the people of a deduplication.
	result           shown
	linked, unlinked []shown
	// shift is added to every count of links before it is rounded. If 1 to 9 rows of a file are linked,
	// or unlinked, it moves that count to its stand-in.
	shift int
	// extreme is true in that case, and blurred if any two totals differ by a small count.
	extreme, blurred bool
}

func (l *Linkage) newTotals() (t totals) {
	anchor, least := -1, Least
	for i, f := range l.Files {
		if Small(f.Linked) && f.Linked < least {
			anchor, least, t.shift = i, f.Linked, standIn-f.Linked
		}
		if rest := f.Rows - f.Linked; Small(rest) && rest < least {
			anchor, least, t.shift = i, rest, rest-standIn
		}
	}
	t.extreme = anchor >= 0
	t.blurred = t.extreme || slices.ContainsFunc(l.differences(), Small)
	for i, f := range l.Files {
		linked, unlinked := splitInTwo(f.Linked, f.Rows)
		if t.blurred && i != anchor {
			linked, unlinked = blur(f.Linked+t.shift, f.Rows)
		}
		t.linked, t.unlinked = append(t.linked, linked), append(t.unlinked, unlinked)
	}
	t.result = l.result(t)
	return t
}

// differences returns the counts that follow from subtracting one total from another.
func (l *Linkage) differences() (differences []int) {
	if l.Clustered {
		rows, alone := l.rows()
		return []int{rows - l.People, l.People - alone, rows - alone - 2*(l.People-alone)}
	}
	for _, f := range l.Files {
		differences = append(differences, l.Links-f.Linked)
		for _, other := range l.Files {
			differences = append(differences, f.Linked-other.Linked)
		}
	}
	return differences
}

// rows counts the rows of all files, and those without a link.
func (l *Linkage) rows() (all, alone int) {
	for _, f := range l.Files {
		all, alone = all+f.Rows, alone+f.Rows-f.Linked
	}
	return all, alone
}

func (l *Linkage) result(t totals) shown {
	rows, alone := l.rows()
	switch {
	case !t.blurred && l.Clustered:
		return exactly(l.People)
	case !t.blurred:
		return exactly(l.Links)
	case !l.Clustered:
		return roughly(l.Links + t.shift)
	case rows < 2*Least:
		return shown{form: hidden}
	case Small(rows - alone):
		return shown{rows - standIn, over, rows - Least}
	}
	return roughly(l.People - t.shift)
}

// blur rounds a part of a whole, and works out the rest from that. Near either end it gives wide bounds,
// since narrow ones would say on which side of 10 a count lies.
func blur(part, whole int) (shown, shown) {
	const near, bound = Least + standIn, 2 * Least
	few, most := shown{Least, under, bound}, shown{whole - Least, over, whole - bound}
	switch {
	case whole < 2*near:
		return shown{form: hidden}, shown{form: hidden}
	case part < near:
		return few, most
	case whole-part < near:
		return most, few
	}
	return roughly(part), roughly(whole - roughly(part).n)
}
