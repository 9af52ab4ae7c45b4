package resolve

import "iter"

// StandIns returns the row that speaks for each row of some decisions, which yield their rows and whether those match.
// A row that is at hand speaks for itself. Any other passes its decisions to the nearest row at hand that it is
// said to match, so that people stay bound without it. A row that has no such match is left out.
func StandIns[Row comparable](decisions iter.Seq2[[2]Row, bool], atHand func(Row) bool) map[Row]Row {
	matches, standIn := map[Row][]Row{}, map[Row]Row{}
	var queue []Row
	for rows, match := range decisions {
		for end, row := range rows {
			if match {
				matches[row] = append(matches[row], rows[1-end])
			}
			if _, queued := standIn[row]; !queued && atHand(row) {
				standIn[row], queue = row, append(queue, row)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, other := range matches[queue[0]] {
			if _, has := standIn[other]; !has {
				standIn[other], queue = standIn[queue[0]], append(queue, other)
			}
		}
	}
	return standIn
}
