package schema

import "github.com/bloomlink/bloomlink/internal/names"

var pinyinSurnames = names.ReadLabels("pinyin_surnames.txt")

// startWithPinyinSurnames reports whether the rows are mostly Chinese or Korean names in their own order.
func (rows nameRows) startWithPinyinSurnames() bool {
	listed := func(word string) bool { return pinyinSurnames.Has([]byte(word)) }
	first := share(rows.at(0), listed)
	return first > 0.5 && first > 1.5*share(rows.at(-1), listed)
}
