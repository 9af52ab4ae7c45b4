package schema

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/names"
)

// "Xiong Jianguo" and "Jianguo Xiong" look alike, so the order of a name's words is learned from the rows.
// Within a file it is shown by sex, by the parents' names and by the built-in lists, in that order of trust.
// Between two files it is shown by the words that they share.

// nameRows holds the words of a name in each row, given name first as far as is known. A row with fewer than two
// words has none.
type nameRows [][]string

func (f *file) nameRows(field string) nameRows {
	parts := f.feeding(field, RoleFullName)
	if len(parts) > 0 {
		parts = parts[:1]
	} else {
		given, surnames := f.feeding(field, RoleGivenName), f.feeding(field, RoleSurname)
		if len(given) == 0 || len(surnames) == 0 {
			return nil
		}
		parts = []*column{given[0], surnames[0]}
	}
	rows := make(nameRows, len(parts[0].cells))
	for r := range rows {
		words := parts[0].spoken(parts[0].cells[r])
		if len(parts) == 2 {
			surname := wordsOf(parts[1].cells[r])
			words = append(words[:min(len(words), 1)], surname[max(len(surname)-1, 0):]...)
		}
		if len(words) > 1 {
			rows[r] = words
		}
	}
	return rows
}

// at returns each row's word at an index, or "". An index of -1 is the last.
func (rows nameRows) at(index int) []string {
	words := make([]string, len(rows))
	for r, row := range rows {
		if len(row) > 0 {
			words[r] = row[(index+len(row))%len(row)]
		}
	}
	return words
}

func (rows nameRows) filled() nameRows {
	return slices.DeleteFunc(slices.Clone(rows), func(row []string) bool { return len(row) == 0 })
}

// orderName turns a name round if the file shows that what was taken for the given name is the surname.
func (f *file) orderName(field string) {
	if !f.mayTurn(field) {
		return
	}
	rows := f.nameRows(field)
	if sex := f.with(RoleSex); field == fieldName && len(sex) > 0 {
		const weak, strong = 0.3, 0.6
		first, known := sexShown(rows.at(0), sex[0].keys)
		second, _ := sexShown(rows.at(1), sex[0].keys)
		if first > strong {
			f.sureOfOrder = true
			return
		} else if known && first < weak && second > strong {
			f.turnName(field, "sex follows the second word and not the first")
			f.sureOfOrder = true
			return
		}
	}
	if f.firstWordRunsInFamily(field, rows) {
		f.turnName(field, "the first word is the one that parent and child share")
	} else if rows.filled().startWithSurnames(len(f.feeding(field, RoleFullName)) == 0) {
		f.turnName(field, "its values are the other way round")
	} else if len(f.feeding(field, RoleFullName)) > 0 && rows.filled().startWithPinyinSurnames() {
		f.turnName(field, "Chinese or Korean family name first")
	}
}

// sexShown says how well a word tells a row's sex, from 0 for chance to 1. Each word that recurs counts
// once, so that a few such as SINGH and KAUR do not pass for given names. known is false if too few recur.
func sexShown(words, sexes []string) (kappa float64, known bool) {
	const fewestWords = 16
	lastSex, seen, all := map[string]string{}, map[string]int{}, map[string]int{}
	pairs, agreed, rows := 0, 0, 0
	for r, word := range words {
		if len(word) < 2 || sexes[r] == "" {
			continue
		}
		if seen[word]++; seen[word] == 2 {
			pairs++
			agreed += int(bit(lastSex[word] == sexes[r]))
		}
		lastSex[word] = sexes[r]
		all[sexes[r]]++
		rows++
	}
	squares := 0
	for _, count := range all {
		squares += count * count
	}
	chance := ratio(squares, rows*rows)
	if pairs < fewestWords || chance > 0.8 {
		return 0, false
	}
	return (ratio(agreed, pairs) - chance) / (1 - chance), true
}

// firstWordRunsInFamily reports whether the first word is the one most often found in the name of a parent or child.
func (f *file) firstWordRunsInFamily(field string, rows nameRows) bool {
	return slices.ContainsFunc(nameFields, func(other string) bool {
		if (other == fieldName) == (field == fieldName) {
			return false
		}
		var both, first, second, last int
		for r, kin := range f.nameRows(other) {
			if r < len(rows) && len(kin) > 0 && len(rows[r]) > 0 {
				shared := func(word string) int { return int(bit(slices.Contains(kin, word))) }
				row := rows[r]
				both++
				first, second, last = first+shared(row[0]), second+shared(row[1]), last+shared(row[len(row)-1])
			}
		}
		return both >= someRows && ratio(first, both) > 0.3 && first > 2*second && first > last
	})
}

// startWithSurnames consults the built-in lists. It takes more rows to overrule headers than a guess.
func (rows nameRows) startWithSurnames(headed bool) bool {
	const fewestSurnames = 3
	var surnames, given int
	for _, word := range rows.at(0) {
		surnames += int(bit(names.IsSurname(word) && !names.IsGiven(word)))
		given += int(bit(names.IsGiven(word)))
	}
	enough := surnames >= fewestSurnames && (!headed || len(rows) >= 2*someRows)
	return enough && surnames > 2*given && givenness(rows.at(0)) < -0.1 && givenness(rows.at(1)) > 0.1
}

// mayTurn reports whether the order of a name is open: no config, comma or caret has settled it.
func (f *file) mayTurn(field string) bool {
	if f.followed == field {
		return false
	}
	if full := f.feeding(field, RoleFullName); len(full) > 0 {
		c := full[0]
		return c.setting.SurnameFirst == nil && c.meanWords() >= 1.5 && !c.mostlyHas(",") && !c.mostlyHas("^")
	}
	parts := f.feeding(field, RoleGivenName, RoleSurname)
	return len(parts) > 1 && !slices.ContainsFunc(parts, (*column).fixed)
}

// turnName exchanges given names and surnames.
func (f *file) turnName(field, reason string) {
	if full := f.feeding(field, RoleFullName); len(full) > 0 {
		full[0].SurnameFirst = !full[0].SurnameFirst
		full[0].Reason += "; " + reason
		return
	}
	opposite := map[Role]Role{RoleGivenName: RoleSurname, RoleSurname: RoleGivenName}
	for _, c := range f.feeding(field, RoleGivenName, RoleSurname) {
		c.assign(opposite[c.Role], field, reason)
	}
}

// turnedRows returns the rows as they would be after turnName.
func (f *file) turnedRows(field string, rows nameRows) nameRows {
	full, by := f.feeding(field, RoleFullName), 1
	turned := make(nameRows, len(rows))
	for r, row := range rows {
		if len(full) > 0 && full[0].SurnameFirst {
			by = len(row) - 1
		}
		turned[r] = slices.Concat(row[by:], row[:by])
	}
	return turned
}

// alignNames turns one file's names round if its given names are the other
// file's surnames. This works for names that are in no list, and from three rows up.
func alignNames(a, b *file, field string) {
	const fewestShared = 2.5
	files := [2]*file{a, b}
	rows := [2]nameRows{a.nameRows(field).filled(), b.nameRows(field).filled()}
	shared := func(x, y nameRows) float64 {
		return overlap(tally(x.at(0)), tally(y.at(0))) + overlap(tally(x.at(-1)), tally(y.at(-1)))
	}
	now, fewest := shared(rows[0], rows[1]), min(len(rows[0]), len(rows[1]))
	var wrong *file
	top := 0.0
	for _, i := range []int{1, 0} {
		f := files[i]
		headed := len(f.feeding(field, RoleFullName)) == 0
		if !f.mayTurn(field) || fewest < 3 || headed && fewest < someRows {
			continue
		}
		turned := f.turnedRows(field, rows[i])
		then := shared(turned, rows[1-i])
		if then < 0.1+2*now || (then-now)*float64(fewest) < fewestShared {
			continue
		}
		// Turning either file may align them, so prefer the one that has less to say for its order.
		score := then + givenness(turned.at(0)) - givenness(rows[i].at(0)) - bit(headed)
		if score -= 2 * bit(field == fieldName && f.sureOfOrder); wrong == nil || score > top {
			wrong, top = f, score
		}
	}
	if wrong != nil {
		wrong.turnName(field, "the other file has given names and surnames the other way round")
	}
}
