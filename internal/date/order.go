// Package date reads dates however they are spelt.
package date

// Order says which way round a column writes dates that could be read in more
// than one way. The values are the words used in a config.
type Order string

// The orders.
const (
	YMD Order = "ymd"
	DMY Order = "dmy"
	MDY Order = "mdy"
)
