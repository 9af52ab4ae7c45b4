package model

import (
	"math"

	"github.com/bloomlink/bloomlink/internal/compare"
	"github.com/bloomlink/bloomlink/internal/kind"
)

// priorM returns how two rows of one person relate in an ordinary register.
// Training starts here, and files too small to train on stay here.
func priorM(f *compare.Feature, context compare.Context) Distribution {
	switch f.Aspect {
	case compare.GivenName:
		return Distribution{
			compare.Exact: 0.86, compare.SameSound: 0.03, compare.OneEdit: 0.05, compare.Nickname: 0.02,
			compare.Initial: 0.015, compare.Part: 0.005, compare.TwoEdits: 0.006, compare.Lookalike: 0.0005,
			compare.Similar: 0.002, compare.Faint: 0.0005, compare.OtherSecond: 0.00005, compare.Moved: 0.004,
			compare.Swapped: 0.005, compare.Different: 0.0007,
		}
	case compare.MiddleNames:
		shares := Distribution{
			compare.Exact: 0.62, compare.OneEdit: 0.06, compare.Initial: 0.12, compare.Fewer: 0.05,
			compare.Absent: 0.13, compare.Mixed: 0.004, compare.Different: 0.03,
		}
		// If two strangers both lack them so often, one person does by the square root.
		without := float32(0.95 * math.Sqrt(float64(f.U[compare.Neither])))
		for level := range shares {
			shares[level] *= 1 - without
		}
		shares[compare.Neither] = without
		return shares
	case compare.Surname:
		return Distribution{
			compare.Exact: 0.8, compare.SameSound: 0.03, compare.OneEdit: 0.05, compare.Initial: 0.004,
			compare.Part: 0.005, compare.TwoEdits: 0.01, compare.Similar: 0.004, compare.Faint: 0.002,
			compare.Moved: 0.05, compare.Swapped: 0.005,
			compare.Different: [...]float32{compare.Plain: 0.03, compare.Woman: 0.05, compare.Man: 0.01}[context],
		}
	case compare.Suffix:
		return Distribution{compare.Exact: 0.85, compare.Absent: 0.13, compare.Different: 0.02}
	case compare.WholeDate:
		return Distribution{
			compare.Exact: 0.9, compare.Swapped: 0.015, compare.DayOther: 0.025, compare.MonthOther: 0.015,
			compare.YearNear: 0.02, compare.YearDigit: 0.008, compare.YearTransposed: 0.004, compare.YearOther: 0.003,
			compare.FirstOfYear: 0.004, compare.SameYear: 0.002, compare.Similar: 0.001, compare.Faint: 0.001,
			compare.Different: 0.002,
		}
	case compare.Year:
		if context == compare.FromAge {
			return Distribution{
				compare.Exact: 0.42, compare.OneBefore: 0.38, compare.OneAfter: 0.07, compare.TwoApart: 0.07,
				compare.FiveApart: 0.04, compare.TenApart: 0.015, compare.Different: 0.005,
			}
		}
		return Distribution{
			compare.Exact: 0.9, compare.OneBefore: 0.001, compare.OneAfter: 0.05, compare.TwoApart: 0.02,
			compare.FiveApart: 0.015, compare.TenApart: 0.009, compare.Different: 0.005,
		}
	case compare.Month, compare.Day:
		return Distribution{compare.Exact: 0.95, compare.Different: 0.05}
	}
	if f.Kind == kind.Event {
		return priorGaps(f, context)
	}
	if f.GivenParent != nil && context == compare.ParentDiffers {
		// A code may well have changed with the one that it depends on, as a sector does with a trade.
		return Distribution{compare.Exact: 0.5, compare.Different: 0.5}
	}
	return compare.ByLevel(f.Kind.Spec().M)
}

// priorGaps returns how far apart one person's two events are: as far as strangers', but in the
// order that is stated, if one is. A wrong date, or a record made after the event, may break the order.
func priorGaps(f *compare.Feature, context compare.Context) Distribution {
	gaps := Distribution(f.U)
	if context == compare.OrderStated {
		gaps[compare.OneBefore] *= 0.1
		gaps[compare.YearsBefore], gaps[compare.LongBefore] = 0, 0
	}
	gaps[independent] = 0.005 * gaps.total()
	return gaps
}

// allowForListedChanges returns the prior m for files that list former values. A changed surname
// or address then agrees with one of those, but for the few changes that nobody reported.
func allowForListedChanges(f *compare.Feature, m Distribution) Distribution {
	const reported = 0.8
	if f.ListsChanges {
		listed := float32(reported * m[compare.Different])
		m[compare.Exact] += listed
		m[compare.Different] -= listed
	}
	return m
}
