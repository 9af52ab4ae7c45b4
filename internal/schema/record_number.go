package schema

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/bloomlink/bloomlink/internal/names"
	"github.com/bloomlink/bloomlink/internal/text"
)

//go:embed record_numbers.txt
var recordNumberWords string

// recordNumberHeaders holds the keys of the headers of numbers such as mrn and NUMERODO.
var recordNumberHeaders = sync.OnceValue(func() map[string]bool {
	words := map[string][]string{}
	for label, list := range names.Entries(recordNumberWords) {
		words[label] = append(words[label], list...)
	}
	headers := map[string]bool{}
	for _, thing := range slices.Concat(words["alone"], words["numbered"]) {
		headers[thing] = slices.Contains(words["alone"], thing)
		for _, number := range words["number"] {
			headers[number+thing], headers[thing+number] = true, true
		}
	}
	return headers
})

// isFrameIndex reports whether the header is one that pandas or R gives to the numbers of rows.
func (c *column) isFrameIndex() bool {
	return c.mute || slices.Contains([]string{"INDEX", "ROW", "ROWNAMES", "INDEXLEVEL0"}, text.Key(c.Header))
}

// adoptRecordNumber lets a number such as mrn name the rows of a file that has no better id. The number must
// be unique, and of no use as evidence: an owner who encodes a file alone cannot know that.
func (f *file) adoptRecordNumber(sample Sample, files []*file, config *Config) {
	ids := f.with(RoleID)
	if len(ids) > 0 && (ids[0].fixed() || !ids[0].isFrameIndex()) {
		return
	}
	for _, c := range f.columns {
		unique := len(c.counts) == len(c.cells) && !slices.ContainsFunc(c.values, func(value string) bool {
			return !hasDigit(value) || strings.Count(value, " ") > 2
		})
		if c.fixed() || !unique || !recordNumberHeaders()[text.Key(c.Header)] {
			continue
		}
		trained := slices.ContainsFunc(config.Training.Fields, func(field Field) bool { return field.Name == c.Field })
		listed := config.EncodedAlone || len(config.Fields) > 0
		evidence := c.Field != "" && (trained || listed || c.hasCounterpart(f, files))
		if evidence || sample.NamesRows != nil && !sample.NamesRows(c.index) {
			continue
		}
		for _, index := range ids {
			index.leaveOut("only counts the rows")
		}
		c.take(RoleID, "a record's number, which names the rows")
		return
	}
}

// hasCounterpart reports whether another file may have the column's values in the same field.
// Samples of large files share few values by chance, so only whole files can show that there are none.
func (c *column) hasCounterpart(own *file, files []*file) bool {
	return slices.ContainsFunc(files, func(f *file) bool {
		return f != own && slices.ContainsFunc(f.feeding(c.Field), func(other *column) bool {
			return other.fixed() || max(len(c.cells), len(other.cells)) >= mostRows || overlap(c.codes, other.codes) > 0
		})
	})
}
