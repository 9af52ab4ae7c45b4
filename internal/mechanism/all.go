package mechanism

// All lists the mechanisms.
var All = []Mechanism{
	Relatives,
	Family,
	Borrowers,
	LookAlikes,
	TwinLimit,
	Carelessness,
	LoneTwins,
	Propensities,
	Tree,
	Recoding,
	GivenNamePin,
	Customs,
	Equivalents,
	SourcePairs,
	Competition,
	Repeats,
	Wholes,
	Recalibration,
	Crowds,
}
