package report

// bias compares linked rows with unlinked ones, and names the variables by which they differ.
func (l *Linkage) bias() (blocks []Block, flagged []string) {
	if l.Encoded {
		return []Block{encodingHides}, nil
	}
	blocks = []Block{Paragraph("A group is flagged if its shares of the linked and the unlinked rows have a " +
		"standardised difference past 0.1, and lie more than three standard errors apart. " +
		"Either its rows are harder to link, or its people are less often " +
		l.either("in the other file", "entered twice") + "; the data cannot say which. " + l.sampled())}
	for i, f := range l.Files {
		t := Table{
			Caption: l.title(i),
			Header:  []string{"Group", "Linked", "Unlinked", "Linkage rate", "Std. difference", "Flag"},
		}
		for _, v := range f.Variables {
			all := sum("", v.Groups)
			if !l.withholdsTotals() && min(all.Linked, all.Unlinked) >= Least && v.addTo(&t) {
				flagged = append(flagged, v.Name+l.ofFile(" (file %s)", i))
			}
		}
		switch {
		case len(f.Variables) == 0:
			blocks = append(blocks, Paragraph(l.title(i)+" has no sex, birth date or region to compare by. "+
				"Name a column with --bias-by."))
		case len(t.Rows) == 0:
			blocks = append(blocks, Paragraph(l.title(i)+" cannot be compared: too few rows are linked, or unlinked, "+
				"here or in the job as a whole."))
		default:
			blocks = append(blocks, t)
		}
	}
	return blocks, flagged
}
