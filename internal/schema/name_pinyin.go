package schema

import "github.com/bloomlink/bloomlink/internal/names"

var pinyinSurnames = names.ReadLabels("pinyin_surnames.txt")

// startsWithPinyinSurnames reports whether the values are mostly Chinese or Korean names in their own order.
func (c *column) startsWithPinyinSurnames() bool {
	listed := func(word string) bool { return pinyinSurnames.Has([]byte(word)) }
	firsts, lasts := c.ends(c.values)
	first := share(firsts, listed)
	return first > 0.5 && first > 1.5*share(lasts, listed)
}
