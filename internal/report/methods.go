package report

import (
	"fmt"
	"strings"
)

// modelling describes the probabilistic method.
func (l *Linkage) modelling() string {
	text := "Each file was sealed with a shared secret key, and linked without that key or any value in the clear. " +
		"Candidate pairs shared a keyed tag, and were weighed by a Fellegi–Sunter model"
	if !l.Encoded {
		search := "a single pass"
		if l.Keys > 1 {
			search = fmt.Sprintf("%d blocking keys chosen from the data", l.Keys)
		}
		text = "Values were standardised and placeholders treated as missing. Candidate pairs were found by " + search +
			", and weighed by a Fellegi–Sunter model that allows for the frequency of values and for relatives"
	}
	return fmt.Sprintf("%s (%s). %s at a probability of %s or more, unless a rival candidate was nearly as likely. ",
		text, l.Basis, l.either("Pairs were linked", "Rows were clustered"), decimal(l.Cutoffs.used))
}

// methods writes the paragraph for the methods section of a paper.
func (l *Linkage) methods() string {
	var files []string
	for _, f := range l.Files {
		files = append(files, fmt.Sprintf("%s (%s rows; SHA-256 %s)", f.Name, Count(f.Rows), f.Checksum))
	}
	text := fmt.Sprintf("We %s %s with bloomlink %s",
		l.either("linked", "deduplicated"), strings.Join(files, l.either(" to ", " together with ")), l.Version)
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
	if !l.withholdsTotals() {
		text += "This gave " + l.result() + l.either(" links. ", " people. ")
	}
	if l.Scoring != "" {
		return strings.TrimSpace(text)
	}
	return text + fmt.Sprintf("The model expects %s false links and %s missed, "+
		"%s of which the search never found. These are modelled estimates, not measurements "+
		"against a reference standard, and leave out true pairs whose rows have little in common.",
		about(l.FalseLinks), about(l.MissedLinks), about(l.UnfoundLinks))
}
