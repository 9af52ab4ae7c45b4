package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/text"
)

// Reading is how a column's values are read, as seed pairs show it or the config says.
type Reading struct {
	// Epoch is set if dates are counts of days.
	Epoch date.Epoch `json:"Epoch,omitzero"`
	// Recode turns the column's codes into the other file's.
	Recode Recoding `json:"Recode,omitzero"`
	// Tolerance is the gap within which two amounts agree.
	Tolerance float64 `json:"Tolerance,omitzero"`
}

// Recoding lists codes and what they stand for, as in "E=M K=F". Codes that it lacks are missing.
type Recoding string

func newRecoding(meanings map[string]string) Recoding {
	var entries []string
	for _, code := range slices.Sorted(maps.Keys(meanings)) {
		entries = append(entries, code+"="+meanings[code])
	}
	return Recoding(strings.Join(entries, " "))
}

// Meanings returns the recoding by key, less leading zeros. It is nil if there is none.
func (r Recoding) Meanings() map[string]string {
	if r == "" {
		return nil
	}
	meanings := map[string]string{}
	for entry := range strings.FieldsSeq(string(r)) {
		code, meaning, _ := strings.Cut(entry, "=")
		meanings[string(text.TrimZeros([]byte(text.Key(code))))] = text.Key(meaning)
	}
	return meanings
}

func (r *Reading) set(key, value string) (err error) {
	switch key {
	case "epoch":
		r.Epoch = date.Epoch(strings.ToLower(value))
	case "recode":
		r.Recode = Recoding(value)
	default:
		if r.Tolerance, err = strconv.ParseFloat(value, 64); err != nil {
			return fmt.Errorf("tolerance is %q; give a number", value)
		}
	}
	return nil
}

func (r Reading) check() error {
	malformed := func(entry string) bool { return strings.Count(entry, "=") != 1 }
	switch {
	case r.Epoch != "" && !slices.Contains(date.Epochs, r.Epoch):
		return fmt.Errorf("unknown epoch %q; use %s", r.Epoch, choices(date.Epochs))
	case slices.ContainsFunc(strings.Fields(string(r.Recode)), malformed):
		return fmt.Errorf("recode must list codes and their meanings, as in %q", "E=M K=F")
	case !(r.Tolerance >= 0 && r.Tolerance < 1e20):
		return fmt.Errorf("tolerance is %v; give a gap of 0 or more", r.Tolerance)
	}
	return nil
}

// or fills in from the defaults what is not set.
func (r Reading) or(d Reading) Reading {
	return Reading{cmp.Or(r.Epoch, d.Epoch), cmp.Or(r.Recode, d.Recode), cmp.Or(r.Tolerance, d.Tolerance)}
}

func (r Reading) settings() (settings string) {
	if r.Epoch != "" {
		settings += ", epoch = " + quote(string(r.Epoch))
	}
	if r.Tolerance != 0 {
		settings += fmt.Sprint(", tolerance = ", r.Tolerance)
	}
	if r.Recode != "" {
		settings += ", recode = " + quote(string(r.Recode))
	}
	return settings
}
