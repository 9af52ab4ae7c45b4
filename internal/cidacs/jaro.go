package cidacs

// longestName is how many characters of a name are compared, since the time grows with their square.
const longestName = 256

// jaroWinkler is Lucene's variant, in its 32-bit arithmetic: the common prefix
// is not capped at four, and counts for less in a string longer than ten.
func jaroWinkler(short, long []byte) float32 {
	if len(short) > len(long) {
		short, long = long, short
	}
	var used [longestName]bool
	matched := make([]byte, 0, longestName)
	reach := max(len(long)/2-1, 0)
	for i, c := range short {
		for k, end := max(i-reach, 0), min(i+reach+1, len(long)); k < end; k++ {
			if long[k] == c && !used[k] {
				used[k], matched = true, append(matched, c)
				break
			}
		}
	}
	if len(matched) == 0 {
		return 0
	}
	m, disordered := float32(len(matched)), 0
	for k, c := range long {
		if used[k] {
			if c != matched[0] {
				disordered++
			}
			matched = matched[1:]
		}
	}
	jaro := (m/float32(len(short)) + m/float32(len(long)) + (m-float32(disordered/2))/m) / 3
	if jaro < 0.7 {
		return jaro
	}
	// The conversion forbids a fused multiply-add, which only some machines have.
	return jaro + float32(min(0.1, 1/float32(len(long)))*float32(commonPrefix(short, long))*(1-jaro))
}
