package gather

import (
	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/report"
	"github.com/bloomlink/bloomlink/internal/resolve"
)

// linkReasons counts a source's unlinked rows as the list of them would.
func linkReasons(r *engine.Result, s *engine.Source) map[report.Reason]int {
	fates := r.CountFates(s)
	reasons := map[report.Reason]int{
		report.NoCandidate:    fates[resolve.NoCandidate],
		report.BelowThreshold: fates[resolve.BelowThreshold],
		report.Ambiguous:      fates[resolve.Ambiguous],
		report.Repeat:         fates[resolve.Repeat],
	}
	if r.Scored() {
		reasons[report.Displaced] = fates[resolve.Displaced]
	}
	if r.Candidates.Model.Sealed == nil { // a linker cannot tell an unusable record from any other
		reasons[report.Unusable] = s.Unusable
	}
	return reasons
}

// clusterReasons counts the rows that are alone in their clusters as the summary does.
func clusterReasons(s *engine.Source) map[report.Reason]int {
	return map[report.Reason]int{
		report.NoDuplicate: s.Unlinked, report.Ambiguous: s.Ambiguous, report.Unusable: s.Unusable,
	}
}
