package index

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/bloomlink/bloomlink/internal/date"
	"github.com/bloomlink/bloomlink/internal/kind"
	"github.com/bloomlink/bloomlink/internal/record/clean"
	"github.com/bloomlink/bloomlink/internal/schema"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/table"
	"github.com/bloomlink/bloomlink/internal/text"
)

// querySchema adds to an index's columns one for the whole value of each field that no column is named after.
func querySchema(indexed *schema.Schema) *schema.Schema {
	s, columns := *indexed, slices.Clone(indexed.Files[0].Columns)
	for _, field := range s.Fields {
		if slices.ContainsFunc(columns, func(c schema.Column) bool { return strings.EqualFold(c.Header, field.Name) }) {
			continue
		}
		whole := schema.Column{Header: field.Name, Role: schema.RoleText, Field: field.Name}
		for _, c := range columns {
			if c.Field == field.Name && c.Role != schema.RoleAgeDate {
				whole.DateOrder = cmp.Or(whole.DateOrder, c.DateOrder)
				whole.Female = cmp.Or(whole.Female, c.Female)
				whole.Reading = cmp.Or(whole.Reading, c.Reading)
			}
		}
		if field.Kind == kind.BirthDate {
			whole.Role, whole.DateOrder = schema.RoleBirthDate, cmp.Or(whole.DateOrder, date.YMD)
		}
		columns = append(columns, whole)
	}
	s.Files = []schema.Layout{{Columns: columns}}
	return &s
}

// readQuery lays a query out as a row, and cleans it.
func (s *seeker) readQuery(query map[string]string) (err error) {
	columns := s.query.Files[0].Columns
	clear(s.asked)
	s.text = s.text[:0]
	var unknown []string
	for key, value := range query {
		i := s.queryColumns.Column(key)
		switch {
		case i < 0:
			unknown = append(unknown, key)
			continue
		case len(value) > table.MaxCellBytes:
			return fault.Option("the value of %s is longer than the limit of %d MiB", key, table.MaxCellBytes>>20)
		case s.asked[i] != nil:
			return fault.Option("the query has %s twice; keep one", columns[i].Header)
		}
		start := len(s.text)
		s.text = append(s.text, strings.TrimSpace(value)...)
		s.asked[i] = s.text[start:]
	}
	if len(unknown) > 0 {
		return fault.Option("the index has no column or field %q; use %s", slices.Min(unknown), s.usefulKeys())
	}
	for i, c := range columns {
		if c.Role == schema.RoleBirthDate && len(s.asked[i]) > 0 {
			if s.asked[i], err = s.readDate(c, s.asked[i]); err != nil {
				return err
			}
		}
	}
	s.record = s.cleaner.Append(s.record[:0], s.asked)
	return s.checkCodes()
}

// checkCodes refuses a word where only certain ones have a meaning, such as a town's name for its code.
// Digits and single letters pass, because registers have their own for "unknown".
func (s *seeker) checkCodes() error {
	for f, field := range s.query.Fields {
		coded := field.Kind == kind.Sex || field.Kind == kind.Municipality || field.Kind == kind.BirthDate
		if !coded || len(s.record.Field(f)) > 0 {
			continue
		}
		for i, c := range s.query.Files[0].Columns {
			cell := s.asked[i]
			isWord := len(cell) > 1 && bytes.ContainsFunc(cell, unicode.IsLetter)
			if c.Field == field.Name && isWord && !s.saysUnknown(cell) {
				return fault.Option("the value of %s cannot be read as a %s; "+
					"write it as the index does, or leave it out",
					c.Header, field.Kind)
			}
		}
	}
	return nil
}

// readDate refuses a date that cannot be read, or that the index's order does not settle.
func (s *seeker) readDate(c schema.Column, cell []byte) ([]byte, error) {
	if _, ok := date.Parse(cell, c.DateOrder); !ok && !s.saysUnknown(cell) {
		return nil, fault.Option("the value of %s cannot be read as a date; write it as in 1984-03-27", c.Header)
	}
	dayFirst, _ := date.Parse(cell, date.DMY)
	monthFirst, _ := date.Parse(cell, date.MDY)
	switch {
	case dayFirst == monthFirst:
	case monthFirst.Valid() && !dayFirst.Valid():
		return respell(cell, date.MDY, date.YMD), nil
	case dayFirst.Valid() && !monthFirst.Valid():
		return respell(cell, date.DMY, date.YMD), nil
	case c.DateOrder == date.YMD && dayFirst.Valid():
		return nil, fault.Option("cannot tell day from month in %s=%q; write the year first, as in 1984-03-27",
			c.Header, cell)
	}
	return cell, nil
}

func (s *seeker) saysUnknown(cell []byte) bool {
	key := text.Key(string(cell))
	return text.IsPlaceholder([]byte(key)) || strings.Trim(key, "09") == "" ||
		slices.ContainsFunc(s.query.Missing, func(missing string) bool { return text.Key(missing) == key })
}

func (ix *Index) usefulKeys() string {
	var keys []string
	for _, c := range ix.query.Files[0].Columns {
		if c.Field != "" {
			keys = append(keys, c.Header)
		}
	}
	return strings.Join(keys, ", ")
}

// turnName exchanges the given name and the surname of a record whose first field is a name.
func turnName(record clean.Record) {
	name := clean.Name(record.Field(0))
	name[0], name[1] = uint64(name.Surname())|uint64(name.Suffix()), uint64(name.Given())
}
