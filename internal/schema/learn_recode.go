package schema

import (
	"slices"

	"github.com/bloomlink/bloomlink/internal/seed"
	"github.com/bloomlink/bloomlink/internal/text"
)

// commonCode is the fewest rows that must have a code before a config or a model may hold it.
const commonCode = 10

// hasUnreadSex reports whether many labels of a column of sexes are unknown ones.
func (c *column) hasUnreadSex() bool {
	return c.Role == RoleSex && !c.fixed() && c.filled > 0 && c.sexCodes() == nil && !c.mostly(isSexLabel)
}

// findRecodings looks for two columns that say the same in different codes: seed pairs
// that share a code in one of them share one in the other, and the other way round.
func (l *learner) findRecodings() {
	if l.within {
		return
	}
	l.recodeSex(1)
	l.recodeSex(0)
	const mostColumns = 50
	var sides [2][]*view
	repeats := map[*view][]seed.Pair{}
	for side := range sides {
		for _, v := range l.freeViews(side) {
			if !v.dated && !v.mostly(isKnownName) && v.variety() < 0.95 && len(sides[side]) < mostColumns {
				sides[side], repeats[v] = append(sides[side], v), v.hashes.Repeats()
			}
		}
	}
	for _, a := range sides[0] {
		for i, b := range sides[1] {
			if !a.hashes.On(repeats[b]).Above(sureFrom) || !b.hashes.On(repeats[a]).Above(sureFrom) || l.repeats(a, b) {
				continue
			}
			if l.recodePair(a, b) {
				sides[1] = slices.Delete(sides[1], i, i+1)
				break
			}
		}
	}
}

// recodePair writes one column in the codes of the other, which is the one with a role if only one has.
func (l *learner) recodePair(a, b *view) bool {
	side, from, to := 1, b, a
	if (b.loose() && !b.plain() || b.fixed() || l.reliedOn(b.column)) && !l.reliedOn(a.column) {
		side, from, to = 0, a, b
	}
	if from.fixed() || l.reliedOn(from.column) || to.Recode != "" || !from.mostly(isCode) && !to.mostly(isCode) {
		return false
	}
	recoding, fit := l.recoding(side, from.column, to.code)
	if !fit.Above(sureFrom) {
		return false
	}
	role := RoleCategory
	if to.loose() {
		role = to.Role
	}
	l.admit(proposal{a: a, b: b, Agreement: fit}, role)
	from.Recode, from.Reason = recoding, "once recoded, "+from.Reason
	return true
}

func isCode(value string) bool { return hasDigit(value) || len(value) <= 4 }

// code returns the column's key in a row, less its leading zeros.
func (c *column) code(row []string) string { return codeOf(row[c.index]) }

func codeOf(cell string) string {
	key := text.AppendKey(nil, text.WholeNumber(nil, []byte(cell)))
	if len(key) == 0 || text.IsPlaceholder(key) {
		return ""
	}
	return string(text.TrimZeros(key))
}

// recodeSex finds the column of one file whose codes follow the sex in the other.
func (l *learner) recodeSex(side int) {
	known, columns := l.files[1-side].with(RoleSex), l.files[side].with(RoleSex)
	if len(known) == 0 || known[0].Recode != "" || len(columns) > 0 && !columns[0].hasUnreadSex() {
		return
	}
	if len(columns) == 0 {
		columns = l.free(side)
	}
	for _, c := range columns {
		if len(c.counts) > 5 || c.fixed() {
			continue
		}
		if recoding, fit := l.recoding(side, c, known[0].sexIn); fit.Above(sureFrom) {
			c.learn(RoleSex, fieldSex, "once recoded, "+l.because(fit, known[0]))
			c.Recode, c.Female = recoding, ""
			return
		}
	}
}

// recoding gives each common code of a column the value that most of its seed pairs have in the other file.
// It also returns how well the seed pairs then agree.
func (l *learner) recoding(side int, c *column, other func(row []string) string) (Recoding, seed.Agreement) {
	count := func(rows [][]string, read func([]string) string) map[string]int {
		counts := map[string]int{}
		for _, row := range rows {
			counts[read(row)]++
		}
		return counts
	}
	ownRows, otherRows := count(l.rows[side], c.code), count(l.rows[1-side], other)
	codes, values := make([]string, len(l.seeds)), make([]string, len(l.seeds))
	votes, voters := map[[2]string]int{}, map[string]int{}
	for i, pair := range l.seeds {
		codes[i], values[i] = c.code(l.rows[side][pair[side]]), other(l.rows[1-side][pair[1-side]])
		if codes[i] != "" && values[i] != "" {
			votes[[2]string{codes[i], values[i]}]++
			voters[codes[i]]++
		}
	}
	meanings := map[string]string{}
	for vote, n := range votes {
		if n >= 2 && 2*n > voters[vote[0]] && min(ownRows[vote[0]], otherRows[vote[1]]) >= commonCode {
			meanings[vote[0]] = vote[1]
		}
	}
	for i, code := range codes {
		codes[i] = meanings[code]
	}
	return newRecoding(meanings), seed.Measure(codes, values, seed.Equal)
}
