package report

import (
	"fmt"
	"strings"
)

// modelling describes the probabilistic method.
func (l *Linkage) modelling() string {
	search := "a single pass"
	if l.Keys > 1 {
		search = fmt.Sprintf("%d blocking keys chosen from the data", l.Keys)
	}
	text := "Values were standardised and placeholders treated as missing. Candidate pairs were found by " + search
	if l.Sealed {
		text = "Each owner merged the rows of one person into one record, and sealed the file with a shared " +
			"secret key. The records were linked without that key or any value in the clear. " +
			"Candidate pairs shared a keyed tag"
	}
	text += ", and were weighed by a Fellegi–Sunter mixture model, in which a pair is one person, two strangers, " +
		"or two people who look alike, such as siblings. "
	if !l.Sealed {
		text += "Agreement was weighed by the frequency of the value, allowing for fields that depend on each other. " +
			l.either("The prior odds of a match could vary with a row’s own traits, such as age and blanks, "+
				"and repeated rows of one person were grouped. ", "")
	}
	text += "The parameters (" + l.Basis + ") come from priors and, where the data allow, expectation-maximisation. "
	return text + fmt.Sprintf(l.either(
		"The candidates of each person competed for one partner, by belief propagation. "+
			"Pairs were linked at a posterior probability of %s or more, unless a rival was at least half as likely. ",
		"Groups of rows were compared as wholes, and joined at a posterior probability of %s or more. "+
			"A row that was at least half as likely to belong elsewhere was left alone. "), decimal(l.Cutoffs.used))
}

// methods writes the paragraph for the methods section of a paper.
func (l *Linkage) methods() string {
	var files []string
	unit := "rows"
	if l.Sealed {
		unit = "records"
	}
	for _, f := range l.Files {
		files = append(files, fmt.Sprintf("%s (%s %s; SHA-256 %s)", f.Name, Count(f.Rows), unit, f.Checksum))
	}
	text := fmt.Sprintf("We %s %s with bloomlink %s",
		l.either("linked", "deduplicated"), l.either(strings.Join(files, " to "), listed(files)), l.Version)
	if len(l.Fields) > 0 {
		text += ", comparing these fields: " + strings.Join(l.Fields, ", ")
	}
	text += ". "
	if l.Scoring != "" {
		text += l.Scoring + " Rows were linked one to one at a score of " + decimal(l.Cutoffs.used) + " or more. "
	} else {
		text += l.modelling()
	}
	if len(l.Settings) > 0 {
		text += "Settings other than the defaults were: " + strings.Join(l.Settings, "; ") + ". "
	} else {
		text += "All settings were the defaults. "
	}
	if l.totals.result.form != hidden {
		text += "This gave " + l.totals.result.inWords() + l.either(" links. ", " people. ")
	}
	if l.Scoring != "" {
		return strings.TrimSpace(text)
	}
	return text + fmt.Sprintf("The model expects %s false links and %s missed, "+
		"%s of which the search never found. These are modelled estimates, not measurements "+
		"against a reference standard, and leave out true pairs whose rows have little in common.",
		modelled(l.FalseLinks).inWords(), modelled(l.MissedLinks).inWords(), modelled(l.UnfoundLinks).inWords())
}
