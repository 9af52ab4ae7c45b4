package text

// TrimZeroFraction removes the ".0" or ",00" that a spreadsheet or a data frame
// adds to a whole number. Three zeros stay: they may be a group of thousands.
func TrimZeroFraction(cell []byte) []byte {
	point := 0
	for point < len(cell) && IsDigit(cell[point]) {
		point++
	}
	if point > 0 {
		switch string(cell[point:]) {
		case ".0", ",0", ".00", ",00":
			return cell[:point]
		}
	}
	return cell
}
