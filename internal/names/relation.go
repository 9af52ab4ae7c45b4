package names

import (
	"regexp"
	"strings"
	"sync"
)

// Relation says who is named after a mark such as S/O. The values are the labels in relations.txt.
type Relation string

// The relations that are evidence. Father and Husband are also the names of their fields.
const (
	Father   Relation = "father"
	Husband  Relation = "husband"
	Patronym Relation = "patronym"
)

// relationMark has a named group for each relation. Spaces may stand for the
// slash only between whole words, since S O may be two initials.
var relationMark = sync.OnceValue(func() *regexp.Regexp {
	var groups []string
	for relation, marks := range List("relations.txt") {
		for i, mark := range marks {
			gap := ` *[/\\] *`
			if len(mark) > len("S/O") {
				gap = ` +`
			}
			marks[i] = strings.Replace(mark, "/", gap, 1)
		}
		groups = append(groups, "(?P<"+relation+">"+strings.Join(marks, "|")+")")
	}
	return regexp.MustCompile(`(?i)[ ,(]+(?:` + strings.Join(groups, "|") + `)(?:[ .:-]+|$)`)
})

// CutRelative parts "Sita W/O Manoj" into the person's own name and the relative's.
// The relation is empty if there is no such mark.
func CutRelative(name []byte) (own []byte, relation Relation, relative []byte) {
	at := relationMark().FindSubmatchIndex(name)
	for group := 1; 2*group < len(at); group++ {
		if at[2*group] >= 0 {
			return name[:at[0]], Relation(relationMark().SubexpNames()[group]), name[at[1]:]
		}
	}
	return name, "", nil
}
