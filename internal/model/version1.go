package model

import "github.com/bloomlink/bloomlink/internal/compare"

// Version1 is the weights in version 1 of the model format.
type Version1 struct {
	Match [][compare.Contexts]Distribution `json:"Match"`
	// Rates has those of siblings, twins, housemates, and fathers and sons.
	Rates      [4]float64 `json:"Rates"`
	Duplicates float64    `json:"Duplicates"`
	Trained    bool       `json:"Trained"`
}

// Upgrade returns the model with the same m and the same rates of relatives, or nil if it does not fit the features.
func (v *Version1) Upgrade(features []compare.Feature) *Model {
	if len(v.Match) != len(features) {
		return nil
	}
	m := Prior(features)
	m.Matches, m.Trained = v.Duplicates, v.Trained
	for i := range features {
		for context, d := range v.Match[i] {
			// Version 1 held how often values differ, which independent ones do only as often as strangers'.
			d[independent] = min(d[independent]/max(features[i].U[compare.Different], 0.1), 1)
			m.M[i][context] = d
		}
	}
	for k := range m.Classes {
		for old, name := range [...]string{siblings, twins, housemates, namesakes} {
			if m.Classes[k].Name == name {
				m.Classes[k].Rate = v.Rates[old]
			}
		}
	}
	return m
}
