package xlsx

const (
	MaxMarkupBytes   = maxMarkupBytes
	MaxUnpackedBytes = maxUnpackedBytes
)

var CellName = cellName
