package schema

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/bloomlink/bloomlink/internal/names"
)

// usualFemale is the code for women in ISO 5218 and in Brazil's systems.
const usualFemale = "2"

// sexCodes returns the two commonest numbers in a column of numbers, in order.
func (c *column) sexCodes() []string {
	if !c.mostly(between(0, 9)) {
		return nil
	}
	counts := map[string]int{}
	for _, value := range c.values {
		if n, ok := integer(value); ok && n != 9 {
			counts[strconv.Itoa(n)]++
		}
	}
	codes := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(codes, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	return slices.Sorted(slices.Values(codes[:min(len(codes), 2)]))
}

func unusual(codes []string) bool {
	return slices.ContainsFunc(codes, func(code string) bool { return code != "1" && code != usualFemale })
}

// femaleByNames returns the code that the given names show to mean women, or "".
func (f *file) femaleByNames(c *column) string {
	codes, given := c.sexCodes(), f.feeding(fieldName, RoleFullName, RoleGivenName)
	if len(codes) != 2 || len(given) == 0 {
		return ""
	}
	var women, all [2]int
	for r, cell := range c.cells {
		n, ok := integer(cell)
		if i := slices.Index(codes, strconv.Itoa(n)); ok && i >= 0 && all[i] < enoughRows {
			if firsts, _ := given[0].ends(given[0].cells[r : r+1]); len(firsts) > 0 && names.Sex(firsts[0]) != 0 {
				all[i]++
				women[i] += int(bit(names.Sex(firsts[0]) == 'F'))
			}
		}
	}
	// A header that says "sex" needs less proof.
	if min(all[0], all[1]) < 1+someRows*int(bit(c.open())) {
		return ""
	}
	for i, code := range codes {
		if ratio(women[i], all[i]) > 0.75 && ratio(women[1-i], all[1-i]) < 0.25 {
			return code
		}
	}
	return ""
}

// findSex keeps one column for sex, which may be one of codes that follow the
// given names.
func (f *file) findSex() {
	for _, c := range f.searched(func(c *column) bool { return c.open() && len(c.counts) <= 4 }) {
		if len(f.with(RoleSex)) == 0 && f.femaleByNames(c) != "" {
			c.take(RoleSex, "its codes follow the given names")
		}
	}
	keepBest(f.with(RoleSex), (*column).fill)
}

// settleSex works out which number means women in each file.
func settleSex(files []*file) {
	var columns, untold []*column
	for _, f := range files {
		for _, c := range f.with(RoleSex) {
			columns = append(columns, c)
			codes := c.sexCodes()
			c.Female = c.setting.Female
			if c.Female == "" {
				c.Female = f.femaleByNames(c)
			}
			if c.Female == "" && unusual(codes) {
				untold = append(untold, c)
			}
			if codes == nil && !c.allows(isSexLabel) {
				c.assign(RoleCategory, "sex_code", "its labels are not known ones")
			}
		}
	}
	for _, c := range untold {
		codes := c.sexCodes()
		other := best(columns, func(other *column) float64 {
			return 4*bit(other != c) + bit(slices.Equal(codes, other.sexCodes()))*(2+bit(other.Female != ""))
		})
		if slices.Equal(codes, other.sexCodes()) {
			c.Female = cmp.Or(other.Female, codes[0])
			c.Reason += "; which code means women is a guess, and either gives the same links"
		} else {
			c.leaveOut("cannot tell which code means women; set female for it in the config")
		}
	}
	for _, c := range columns {
		if c.Female == usualFemale || c.Role != RoleSex {
			c.Female = ""
		}
	}
}
