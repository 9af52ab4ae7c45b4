package schema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/text"
)

// loose reports whether the column's role leaves open which field it feeds: a
// file has one birth date, but any number of categories.
func (c *column) loose() bool {
	return c.Field != "" && !c.kind().Spec().Single
}

func (c *column) plain() bool { return c.Role == RoleCategory || c.Role == RoleText }

func sameHeader(a, b *column) bool { return text.Key(a.Header) == text.Key(b.Header) }

// borrowRoles gives an unexplained column the role of the column of the other
// file that has its values, if its own file lacks that role.
func (f *file) borrowRoles(other *file) {
	for _, model := range other.columns {
		fixedKind := model.kind() == kind.BirthDate || model.kind() == kind.Sex
		if model.Field == "" || model.plain() || fixedKind || len(f.feeding(model.Field, model.Role)) > 0 {
			continue
		}
		likeness := func(c *column) float64 {
			return overlap(c.codes, model.codes) + bit(!c.mute && sameHeader(c, model))
		}
		varied := f.where(func(c *column) bool { return c.open() && (len(c.counts) > 12 || c.variety() > 0.5) })
		if c := best(varied, likeness); c != nil && likeness(c) > 0.25 {
			c.assign(model.Role, model.Field, "resembles "+model.label()+" in the other file")
		}
	}
}

// affinity says how surely two loose columns hold the same thing: 0 for not at
// all. alone says that each is the only one of its role in its file, and
// nameless that the files have little but codes to go by.
func affinity(a, b *column, alone, nameless bool) float64 {
	if a.Role != b.Role && !(a.plain() && b.plain()) {
		return 0
	}
	named := func(c *column) bool { return c.setting.Field != "" }
	if named(a) && named(b) {
		return 10 * bit(a.Field == b.Field)
	}
	mute := a.mute || b.mute
	if a.Field == b.Field && (!mute || !a.plain() || named(a) || named(b)) {
		return 5 + bit(sameHeader(a, b)) + overlap(a.codes, b.codes)
	}
	if !mute && sameHeader(a, b) {
		return 5
	}
	bothNamed := a.subject() != "" && b.subject() != ""
	otherSubject := bothNamed && (a.has(tBirth) != b.has(tBirth) || !a.plain())
	otherContact := a.Role == RoleContact && a.Field != b.Field && a.mostly(isEmail) != b.mostly(isEmail)
	ofParent := a.has(tMother|tFather) || b.has(tMother|tFather)
	if otherSubject || otherContact || ofParent && !a.plain() {
		return 0
	}
	widthA, _ := a.width()
	widthB, _ := b.width()
	common := overlap(a.codes, b.codes)
	if !a.plain() {
		// A long number under a header of its own may number a form, not a person.
		doubtful := a.Role == RoleNumber && (widthA != widthB || !mute && (a.vague || b.vague))
		return common + bit(alone && !doubtful && a.has(tBirth) == b.has(tBirth))
	}
	if mute && sameHeader(a, b) && (common > 0.05 || min(a.filled, b.filled) < enoughRows) {
		return common + 0.2
	}
	// Short codes are shared by chance: most categories have a 1 and a 2.
	if widthA < 3 && !a.mostly(hasLetter) || len(a.counts) < 5 {
		return common * bit((mute || nameless) && common > 0.7)
	}
	return common * bit(common > 0.2)
}

// possiblePartners returns a function that lists the columns worth weighing against loose column i of the other
// file. So that the work stays linear, columns far to the right are weighed only against their namesakes.
func possiblePartners(columns []*column) func(i int, c *column) []*column {
	const mostNamesakes = 4
	names := func(c *column) []string { return []string{"field " + c.Field, "header " + text.Key(c.Header)} }
	namesakes := map[string][]*column{}
	for _, c := range columns {
		for _, name := range names(c) {
			if len(namesakes[name]) < mostNamesakes {
				namesakes[name] = append(namesakes[name], c)
			}
		}
	}
	return func(i int, c *column) (partners []*column) {
		if i < mostSearched {
			partners = slices.Clone(columns[:min(len(columns), mostSearched)])
		}
		for _, name := range names(c) {
			partners = append(partners, namesakes[name]...)
		}
		slices.SortFunc(partners, func(a, b *column) int { return cmp.Compare(a.index, b.index) })
		return slices.Compact(partners)
	}
}

func (f *file) countRoles() map[Role]int {
	counts := map[Role]int{}
	for _, c := range f.columns {
		counts[c.Role]++
	}
	return counts
}

// pair is two loose columns of different files that may hold the same thing.
type pair struct {
	a, b     *column
	affinity float64
}

// likelyPairs returns the pairs of all files, the surest first.
func likelyPairs(files []*file) (pairs []pair) {
	eachPair(files, func(first, second *file) {
		inA, inB := first.where((*column).loose), second.where((*column).loose)
		nameless := len(first.feeding(fieldName)) == 0 || len(second.feeding(fieldName)) == 0
		rolesA, rolesB, partners := first.countRoles(), second.countRoles(), possiblePartners(inB)
		for i, a := range inA {
			alone := rolesA[a.Role] == 1 && rolesB[a.Role] == 1
			for _, b := range partners(i, a) {
				if score := affinity(a, b, alone, nameless); score > 0 && !(first.pooled && codedDifferently(a, b)) {
					pairs = append(pairs, pair{a, b, score})
				}
			}
		}
	})
	slices.SortStableFunc(pairs, func(p, q pair) int { return cmp.Compare(q.affinity, p.affinity) })
	return pairs
}

// correspondences groups the loose columns that hold the same thing, the surest group first.
// No group has two columns of one file, or two that the config gives different fields.
func correspondences(files []*file) (groups [][]*column) {
	groupOf := map[*column]int{}
	members := func(c *column) []*column {
		if g, grouped := groupOf[c]; grouped {
			return groups[g]
		}
		return []*column{c}
	}
	clash := func(a, b *column) bool {
		differ := func(x, y string) bool { return x != "" && y != "" && x != y }
		return differ(a.setting.Field, b.setting.Field) ||
			slices.ContainsFunc(files, func(f *file) bool { return f.holds(a) && f.holds(b) })
	}
	for _, p := range likelyPairs(files) {
		as, bs := members(p.a), members(p.b)
		clashes := func(a *column) bool { return slices.ContainsFunc(bs, func(b *column) bool { return clash(a, b) }) }
		if slices.ContainsFunc(as, clashes) {
			continue
		}
		joined := slices.Concat(as, bs)
		for _, c := range joined {
			if g, grouped := groupOf[c]; grouped {
				groups[g] = nil
			}
			groupOf[c] = len(groups)
		}
		groups = append(groups, joined)
	}
	return slices.DeleteFunc(groups, func(group []*column) bool { return group == nil })
}

// pairColumns gives the loose columns that correspond the same field, and every other loose column a field of its own.
func pairColumns(files []*file) {
	taken := map[string]bool{}
	for _, f := range files {
		for _, c := range f.columns {
			if !c.loose() || c.setting.Field != "" {
				taken[c.Field] = true
			}
		}
	}
	placed, numbers := map[*column]bool{}, map[string]int{}
	place := func(columns ...*column) {
		field := ""
		for _, c := range columns {
			field = cmp.Or(field, c.setting.Field)
		}
		if field == "" {
			base := best(columns, func(c *column) float64 { return bit(!c.mute) + bit(c.subject() != "") }).Field
			field = base
			for taken[field] {
				numbers[base] = max(numbers[base], 1) + 1
				field = fmt.Sprint(base, "_", numbers[base])
			}
		}
		taken[field] = true
		for _, c := range columns {
			c.Field, placed[c] = field, true
		}
	}
	for _, group := range correspondences(files) {
		place(group...)
		reconcile(group)
	}
	for _, f := range files {
		for _, c := range f.columns {
			if c.loose() && !placed[c] {
				place(c)
			}
		}
	}
}

// reconcile gives corresponding columns one role, or leaves two out if they are coded differently.
func reconcile(group []*column) {
	a, b := group[0], group[1]
	for _, c := range group {
		if i := slices.IndexFunc(group, func(other *column) bool { return !sameHeader(c, other) }); i >= 0 {
			c.Reason += "; goes with " + group[i].label()
		}
	}
	if len(group) == 2 && codedDifferently(a, b) {
		a.leaveOut("shares no value with " + b.label() + " in the other file")
		b.leaveOut("shares no value with " + a.label() + " in the other file")
		return
	}
	// A column that the config names decides the role, or else the one with more values.
	role := best(group, func(c *column) float64 { return bit(c.fixed())*1e9 + float64(c.filled) }).Role
	for _, c := range group {
		c.assign(role, c.Field, c.Reason)
	}
}

// codedDifferently reports whether two columns of codes would share some if they held the same ones.
func codedDifferently(a, b *column) bool {
	coded := a.Role == RoleCategory || b.Role == RoleCategory
	widthA, uniformA := a.width()
	widthB, uniformB := b.width()
	// A few rows may share no code by chance, but their codes would be of one length.
	otherWidth := max(widthA, widthB) > min(widthA, widthB)+1 && min(uniformA, uniformB) == 1
	telling := min(a.filled, b.filled) >= enoughRows && max(a.variety(), b.variety()) < 0.5 ||
		min(a.filled, b.filled) >= someRows/2 && otherWidth && !a.mostly(hasLetter)
	return coded && !a.fixed() && !b.fixed() && telling && overlap(a.codes, b.codes) == 0
}
