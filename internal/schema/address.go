package schema

import "slices"

// findAddressParts adds the unexplained numbers around an address: a house
// number just before it, and a postcode.
func (f *file) findAddressParts() {
	lines := f.with(RoleAddress)
	if len(lines) == 0 {
		return
	}
	for _, c := range f.searched((*column).open) {
		width, uniform := c.width()
		switch {
		case !c.mostly(isHouseNumber) || !c.mute && !c.has(tNumber):
		case !c.mute && c.only(tNumber) || c.index+1 == lines[0].index && uniform < 0.9 && len(c.counts) > 31:
			c.take(RoleAddress, "a house number")
		case c.mute && width >= 4 && uniform > 0.9 && len(c.counts) > 31 && len(f.with(RolePostcode)) == 0:
			c.take(RolePostcode, byValues)
		}
	}
}

// addressPart names the piece of an address that the column holds.
func (c *column) addressPart() string {
	switch {
	case c.has(tUnit) || c.number > 1:
		return "second line"
	case !c.mostly(hasLetter) && (c.filled > 0 || c.has(tNumber)):
		return "house number"
	}
	return "street"
}

// arrangeAddress leaves out the columns that repeat others. Of two copies it
// keeps the one most like the other file's.
func (f *file) arrangeAddress(other *file) {
	likeness := func(c *column) float64 {
		top := 0.0
		for _, twin := range other.with(RoleAddress) {
			if other != f {
				top = max(top, overlap(c.codes, twin.codes)+bit(!c.mute && c.Header == twin.Header))
			}
		}
		return top + c.fill()/100
	}
	for _, whole := range f.feeding(fieldAddress) {
		for _, part := range f.feeding(fieldAddress) {
			if whole == part || whole.Role != RoleAddress || !whole.contains(part) {
				continue
			}
			if part.contains(whole) {
				keepBest([]*column{whole, part}, likeness)
			} else {
				part.leaveOut("part of " + whole.label())
			}
		}
	}
}

// trimAddress leaves out the pieces that the other file's addresses lack, since
// they would make equal addresses differ.
func (f *file) trimAddress(other *file) {
	theirs := other.feeding(fieldAddress)
	for _, c := range f.feeding(fieldAddress) {
		part := c.addressPart()
		covered := slices.ContainsFunc(theirs, func(twin *column) bool {
			if twin.addressPart() == part {
				return true
			}
			numberedStreet := twin.addressPart() == "street" && share(twin.values, hasDigit) > 0.5
			wholeAddress := twin.number == 0 && !twin.has(tStreet)
			return numberedStreet && (part == "house number" || wholeAddress)
		})
		if len(theirs) > 0 && part != "street" && !covered {
			c.leaveOut("the other file's addresses have no " + part)
		}
	}
}
