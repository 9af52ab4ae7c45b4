package delimited

import (
	"bytes"

	"github.com/bloomlink/bloomlink/internal/table/format"
)

// isFixedWidth reports whether the first lines of a text are padded with spaces, so that their columns line up.
// One such column is not enough under a first line without padding, which may be the header of a list.
func isFixedWidth(text []byte) bool {
	// starts counts the lines in which a value starts at each place, after padding.
	starts := map[int]int{}
	lines, firstIsPadded := 0, false
	for line := range bytes.Lines(text) {
		indent := len(line) - len(bytes.TrimLeft(line, " "))
		letters := bytes.Runes(bytes.TrimSpace(line))
		if len(letters) == 0 {
			continue
		}
		for at := 2; at < len(letters); at++ {
			if letters[at] != ' ' && letters[at-1] == ' ' && letters[at-2] == ' ' {
				starts[indent+at]++
				firstIsPadded = firstIsPadded || lines == 0
			}
		}
		if lines++; lines == format.TopRows {
			break
		}
	}
	aligned := 0
	for _, n := range starts {
		if n > 1 && 2*n > lines {
			aligned++
		}
	}
	return aligned > 1 || aligned == 1 && firstIsPadded
}
