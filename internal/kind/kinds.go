package kind

// The kinds. Models, indexes and sealed files store these numbers, so they never change.
const (
	Name         Kind = 0
	ParentName   Kind = 1
	BirthDate    Kind = 2
	Sex          Kind = 3
	Municipality Kind = 4
	Address      Kind = 5
	Postcode     Kind = 6
	Number       Kind = 7
	Contact      Kind = 8
	Category     Kind = 9
	Text         Kind = 10
	Amount       Kind = 11
	OtherDate    Kind = 12
	SharedNumber Kind = 13
	Event        Kind = 14
)

// Priors that several kinds share.
var (
	textM = Levels{
		Exact: 0.68, OneEdit: 0.06, TwoEdits: 0.03, OtherNumber: 0.01, Part: 0.03, Similar: 0.04, Faint: 0.02,
		Different: 0.13,
	}
	textU = Levels{
		Exact: 0.001, OneEdit: 2e-4, TwoEdits: 3e-4, OtherNumber: 0.002, Part: 0.001, Similar: 0.003, Faint: 0.03,
		Different: 0.96,
	}
	numberM = Levels{Exact: 0.93, OneEdit: 0.04, TwoEdits: 0.012, Similar: 0.003, SameArea: 0.003, Different: 0.015}
	numberU = Levels{OneEdit: 1e-5, TwoEdits: 2e-4, SameArea: 0.003, Similar: 0.003, Faint: 0.05, Different: 0.99}
)

var specs = [...]Spec{
	Name: {
		Label: "name", Cleaning: AsName, Comparator: Names,
		Identifies: true, Heaps: true, Single: true,
		Collision: 1e-6,
		Encoding:  Encoding{CLKWeight: 12},
	},
	ParentName: {
		Label: "parent's name", Cleaning: AsName, Comparator: Names,
		Identifies: true, Heaps: true, Single: true,
		Collision: 1e-6,
		Encoding:  Encoding{CLKWeight: 6},
	},
	BirthDate: {
		Label: "birth date", Cleaning: AsDate, Comparator: Dates,
		Heaps: true, Single: true,
		Collision: 1.0 / 25000,
		Encoding:  Encoding{CLKWeight: 10},
	},
	Sex: {
		Label: "sex", Role: "sex", Cleaning: AsSex, Comparator: Equality,
		Single:    true,
		Collision: 0.5,
		M:         Levels{Exact: 0.99, Different: 0.01},
		U:         Levels{Exact: 0.5, Different: 0.5},
		Encoding:  Encoding{CLKWeight: 1},
	},
	Municipality: {
		Label: "municipality", Role: "municipality", Cleaning: AsMunicipality, Comparator: Areas,
		Collision: 0.01,
		M:         Levels{Exact: 0.85, SameArea: 0.1, Different: 0.05},
		U:         Levels{Exact: 0.01, Different: 0.9},
		Encoding:  Encoding{CLKWeight: 2, WholeBits: 8},
	},
	Address: {
		Label: "address", Role: "address", Cleaning: AsAddress, Comparator: Addresses,
		Identifies: true, Single: true,
		Collision: 1e-5, M: textM, U: textU,
		Encoding: Encoding{CLKWeight: 6, WholeBits: 13, FrontBits: 8},
	},
	Postcode: {
		Label: "postcode", Role: "postcode", Cleaning: AsIdentifier, Comparator: Codes,
		Collision: 1e-3,
		M:         Levels{Exact: 0.78, OneEdit: 0.05, TwoEdits: 0.02, Similar: 0.003, SameArea: 0.04, Different: 0.11},
		U:         Levels{Exact: 0.001, OneEdit: 0.01, TwoEdits: 0.01, Similar: 0.01, SameArea: 0.05, Different: 0.93},
		Encoding:  Encoding{CLKWeight: 4, WholeBits: 11},
	},
	Number: {
		Label: "personal number", Role: "personal_number", Cleaning: AsIdentifier, Comparator: Codes,
		Identifies: true, Personal: true, Heaps: true,
		Collision: 1e-7,
		// Until the files show otherwise, two numbers that are nothing alike belong to two people.
		M: Levels{
			Exact: 0.941, OneEdit: 0.04, TwoEdits: 0.012, Similar: 0.003, SameArea: 0.003, Different: 0.001,
		},
		U:        numberU,
		Encoding: Encoding{CLKWeight: 10, WholeBits: 26, FrontBits: 12, BackBits: 12},
	},
	SharedNumber: {
		Label: "shared number", Role: "shared_number", Cleaning: AsIdentifier, Comparator: Codes,
		Identifies: true, Heaps: true,
		Collision: 1e-6, M: numberM, U: numberU,
		Encoding: Encoding{CLKWeight: 6, WholeBits: 13, FrontBits: 8},
	},
	Contact: {
		Label: "contact", Role: "contact", Cleaning: AsIdentifier, Comparator: Texts,
		Identifies: true, Heaps: true,
		Collision: 1e-6, M: textM, U: numberU,
		Encoding: Encoding{CLKWeight: 6, WholeBits: 13, FrontBits: 8},
	},
	Category: {
		Label: "category", Role: "category", Cleaning: AsText, Comparator: Equality,
		Generic:   true,
		Collision: 0.2,
		M:         Levels{Exact: 0.93, Different: 0.07},
		U:         Levels{Exact: 0.2, Different: 0.8},
		Encoding:  Encoding{CLKWeight: 2, WholeBits: 2},
	},
	Amount: {
		Label: "amount", Role: "amount", Cleaning: AsAmount, Comparator: Amounts,
		Generic:   true,
		Collision: 0.01,
		M:         Levels{Exact: 0.6, Similar: 0.28, Faint: 0.06, Different: 0.06},
		U:         Levels{Exact: 0.01, Similar: 0.1, Faint: 0.15, Different: 0.74},
		Encoding:  Encoding{CLKWeight: 2},
	},
	OtherDate: {
		Label: "date", Role: "other_date", Cleaning: AsDay, Comparator: Codes,
		Generic:   true,
		Collision: 1e-3,
		M:         Levels{Exact: 0.91, OneEdit: 0.04, TwoEdits: 0.02, Similar: 0.005, SameArea: 0.01, Different: 0.015},
		U:         Levels{Exact: 0.001, OneEdit: 0.005, TwoEdits: 0.04, Similar: 0.1, SameArea: 0.01, Different: 0.84},
		Encoding:  Encoding{CLKWeight: 4, WholeBits: 9},
	},
	Text: {
		Label: "text", Role: "text", Cleaning: AsText, Comparator: Texts,
		Generic:   true,
		Collision: 0.01, M: textM, U: textU,
		Encoding: Encoding{CLKWeight: 4, WholeBits: 6},
	},
	Event: {
		Label: "order of events", Cleaning: AsEvent, Comparator: Events,
		Single:    true,
		Collision: 0.1,
		Encoding:  Encoding{CLKWeight: 1},
	},
}
